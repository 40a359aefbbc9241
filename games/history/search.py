"""Pages of finished games, newest first.

A page starts after a game and not at an offset, so it costs the same at any depth, and games
that end meanwhile do not shift it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from accounts.models import User
from games import instants
from games.models import Game, Seat

PAGE_SIZE = 20


class Cursor(NamedTuple):
    ended_at: datetime
    game_id: str

    def __str__(self) -> str:
        return f"{instants.of(self.ended_at)}_{self.game_id}"


class Page(NamedTuple):
    games: list[Game]
    next: Cursor | None


@dataclass(frozen=True)
class Search:
    viewer: User | None = None
    """Sees their own private and imported games too."""
    source: str = ""
    player: User | None = None
    opponent: User | None = None
    names: tuple[str, ...] = ()
    """Stand in for the two above among imported games, whose players are nobody here."""
    variant: str = ""
    size: tuple[int, int] | None = None
    result: str = ""
    ending: str = ""
    since: datetime | None = None
    before: datetime | None = None

    def page(self, after: Cursor | None = None, size: int = PAGE_SIZE) -> Page:
        # Each source has an index of its own, which an OR of them could not use.
        ids = [
            game_id
            for rows, key in self._sources()
            for game_id in self._newest(rows, key, after).values_list(key, flat=True)[: size + 1]
        ]
        found = Game.objects.filter(pk__in=ids).with_players().order_by("-ended_at", "-id")
        games = list(found[: size + 1])
        last = games[size - 1] if len(games) > size else None
        cursor = Cursor(last.ended_at, last.id) if last and last.ended_at else None
        return Page(games[:size], cursor)

    def _sources(self) -> list[tuple[QuerySet[Any], str]]:
        games = Game.objects.filter(**self._conditions())
        imports = games.filter(is_imported=True)
        if self.source == "imported":
            for name in self.names:
                # SQLite's iexact ignores the case of ASCII letters only.
                whole_name = f"^{re.escape(name)}$"
                seats = Seat.objects.filter(game=OuterRef("pk"), name__iregex=whole_name)
                imports = imports.filter(Exists(seats))
            return [(imports.filter(importer=importer), "id") for importer in {None, self.viewer}]
        if self.player is None:
            listed = games.filter(is_listed=True)
            return [(listed.filter(is_imported=False) if self.source else listed, "id")]
        sources = [(self._seats(self.player), "game_id")]
        is_about_a_seat = self.opponent or self.result in ("won", "lost")
        if self.player == self.viewer and not self.source and not is_about_a_seat:
            sources.append((imports.filter(importer=self.viewer), "id"))
        return sources

    def _seats(self, player: User) -> QuerySet[Any]:
        conditions = {f"game__{name}": value for name, value in self._conditions().items()}
        seats = Seat.objects.filter(user=player, ended_at__isnull=False, **conditions)
        if self.viewer is None or self.viewer not in (player, self.opponent):
            seats = seats.filter(game__is_private=False)
        if self.opponent:
            others = Seat.objects.exclude(pk=OuterRef("pk"))
            seats = seats.filter(Exists(others.filter(game=OuterRef("game"), user=self.opponent)))
        if self.result == "won":
            return seats.filter(game__winner=F("colour"))
        if self.result == "lost":
            return seats.exclude(Q(game__winner="") | Q(game__winner=F("colour")))
        return seats

    def _conditions(self) -> dict[str, object]:
        conditions: dict[str, object] = {}
        if self.variant:
            conditions["variant"] = self.variant
        if self.size:
            conditions["width"], conditions["height"] = self.size
        if self.ending:
            conditions["ending"] = self.ending
        if self.result in ("blue", "red"):
            conditions["winner"] = self.result
        elif self.result == "draw":
            conditions |= {"winner": "", "result": "0"}
        return conditions

    def _newest(self, rows: QuerySet[Any], key: str, after: Cursor | None) -> QuerySet[Any]:
        if self.since:
            rows = rows.filter(ended_at__gte=self.since)
        if self.before:
            rows = rows.filter(ended_at__lt=self.before)
        if after:
            shown = Q(ended_at=after.ended_at, **{f"{key}__gte": after.game_id})
            rows = rows.filter(ended_at__lte=after.ended_at).exclude(shown)
        return rows.order_by("-ended_at", f"-{key}")
