"""Pages of finished games, newest first.

A page starts after a game and not at an offset, so it costs the same at any depth, and games
that end meanwhile do not shift it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from accounts.models import User
from accounts.nicks import search_key
from games.history import other_nicks, totals
from games.history.players import Player
from games.models import Game, Import, Seat, Source
from games.models.game import GameQuerySet
from kropki import Colour
from runtime import timestamps

PAGE_SIZE = 20
_NOBODY = Q(pk__in=())


class Cursor(NamedTuple):
    ended_at: datetime
    game_id: str

    def __str__(self) -> str:
        return f"{timestamps.from_datetime(self.ended_at)}_{self.game_id}"


class Page(NamedTuple):
    games: list[Game]
    next: Cursor | None


@dataclass(frozen=True)
class Search:
    viewer: User | None = None
    """The user whose own private and imported games are found too."""
    source: str = ""
    player: Player | None = None
    opponent: Player | None = None
    tournament_id: str = ""
    variant: str = ""
    size: tuple[int, int] | None = None
    result: str = ""
    ending: str = ""
    since: date | None = None
    until: date | None = None
    includes_private: bool = False
    """For whoever has the address of a private tournament."""
    zone: tzinfo = UTC
    """The time zone of `since` and `until`. A record's date is the same day in every zone."""

    def page(self, after: Cursor | None = None, size: int = PAGE_SIZE) -> Page:
        found = self.newest(size + 1, after).with_players()
        dated = found.select_related("imported").defer("imported__tree", "imported__original")
        games = list(dated[: size + 1])
        last = games[size - 1] if len(games) > size else None
        cursor = Cursor(last.ended_at, last.id) if last and last.ended_at else None
        return Page(games[:size], cursor)

    def newest(self, count: int, after: Cursor | None = None) -> GameQuerySet:
        """At least the first `count` games, in order. The caller cuts off the rest."""
        # Each source has an index of its own, which an OR of them could not use.
        ids = [
            game_id
            for rows in self._querysets()
            for dates in self._date_filters(rows)
            for game_id in _newest_ids(rows.filter(dates), after)[:count]
        ]
        return Game.objects.filter(pk__in=ids).order_by("-ended_at", "-id")

    def colours_in(self, game_ids: Collection[str]) -> dict[str, Colour]:
        """The player's colour, or with no player the viewer's, in those games where it is clear."""
        if not (player := self.player or (self.viewer and Player.of(self.viewer))):
            return {}
        is_player = Q(user__in=player.user_ids) | Q(level__in=player.computer_levels)
        is_player |= self._named(player, None)
        if self.viewer:
            is_own = self._named(player, self.viewer)
            if self.opponent and self._is_viewer(player) and not self._other_nicks:
                is_own = ~self._named(self.opponent, self.viewer)
            is_player |= is_own & Q(game__imported__importer=self.viewer)
        seats = list(
            Seat.objects.filter(is_player, game__in=game_ids).values_list("game", "colour")
        )
        matches = Counter(game_id for game_id, _ in seats)
        return {game_id: Colour(colour) for game_id, colour in seats if matches[game_id] == 1}

    def pages(self, size: int) -> Iterator[list[Game]]:
        games, after = self.page(None, size)
        yield games
        while after:
            games, after = self.page(after, size)
            yield games

    def _querysets(self) -> list[QuerySet[Any]]:
        """Returns the games, seats and imports to merge."""
        is_pupil = self.viewer and self.viewer.is_pupil
        if self.player is None and self.source != "imported":
            games = Game.objects.finished().filter(**self._conditions())
            if self.viewer and is_pupil:
                games = games.of_class(self.viewer.classroom_id).accessible_to(self.viewer)
            else:
                games = (
                    games.accessible_to(self.viewer) if self.includes_private else games.listed()
                )
            return [games.played_here() if self.source else games]
        played = self._from_the_shorter_history()._seats() if self.source != "imported" else []
        importers = {None, self.viewer} if self.source != "played" and not is_pupil else ()
        return [*played, *map(self._imports, importers)]

    def _seats(self) -> list[QuerySet[Seat]]:
        if not (player := self.player):
            return []
        seats = Seat.objects.visible_to(self.viewer).filter(
            self._won_or_lost(), ended_at__isnull=False, **self._conditions("game__")
        )
        if (opponent := self.opponent) is not None:
            is_opponent = Q(user__in=opponent.user_ids) | Q(level__in=opponent.computer_levels)
            seats = seats.filter(_has_opponent(is_opponent))
        found: list[QuerySet[Seat]] = [seats.filter(user=each) for each in player.user_ids]
        if player.computer_levels:
            found.append(seats.filter(user=None, level__in=player.computer_levels))
        return found

    def _from_the_shorter_history(self) -> Search:
        """The same search, with the two players swapped if the opponent has played less."""
        player, opponent = self.player, self.opponent
        if not player or not opponent or opponent.computer_levels:
            return self
        games = totals.game_counts(*player.user_ids, *opponent.user_ids)
        own, other = (sum(games[pk] for pk in each.user_ids) for each in (player, opponent))
        if own <= other and not player.computer_levels:
            return self
        result = {"won": "lost", "lost": "won"}.get(self.result, self.result)
        return replace(self, player=opponent, opponent=player, result=result)

    def _imports(self, importer: User | None) -> QuerySet[Import]:
        """Returns the matching imports of the viewer, or with no importer those of the site.

        A viewer's own imports are all listed as their games. A result needs their name, to tell
        which side was theirs. So does an opponent, once they have given their other nicks.
        """
        imports = Import.objects.filter(importer=importer, **self._conditions("game__"))
        player, opponent = (self._named(each, importer) for each in (self.player, self.opponent))
        if importer and self._is_viewer(self.player):
            if not (self._other_nicks if opponent else self._won_or_lost()):
                player = Q()
        elif importer and self._is_viewer(self.opponent) and not self._other_nicks:
            opponent = Q()
        if not player and not opponent:
            return imports
        if _NOBODY in (player, opponent):
            return imports.none()
        seats = Seat.objects.filter(player, self._won_or_lost())
        seats = seats.filter(_has_opponent(opponent)) if opponent else seats
        if player:
            # From the index of names, which spares a look at each import's seats.
            return imports.filter(game__in=seats.with_imported_name().values("game"))
        return imports.filter(Exists(seats.filter(game=OuterRef("game"))))

    def _named(self, player: Player | None, importer: User | None) -> Q:
        """Returns the filter on a seat of that importer's games. It is empty with no player."""
        if player is None:
            return Q()
        names = player.imported_names + (player.own_imported_names if importer else ())
        names += self._other_nicks if importer and self._is_viewer(player) else ()
        return Q(name_key__in={*map(search_key, names)}, name__in=names) if names else _NOBODY

    @cached_property
    def _other_nicks(self) -> tuple[str, ...]:
        return other_nicks.spellings_in_imports(self.viewer) if self.viewer else ()

    def _is_viewer(self, player: Player | None) -> bool:
        return bool(self.viewer and player and self.viewer.pk in player.user_ids)

    def _won_or_lost(self) -> Q:
        """Returns the filter on the player's seat for a `result` of "won" or "lost"."""
        won = Q(game__winner=F("colour"))
        return {"won": won, "lost": ~won & ~Q(game__winner="")}.get(self.result, Q())

    def _conditions(self, prefix: str = "") -> dict[str, object]:
        conditions: dict[str, object] = {}
        if self.tournament_id:
            # The round is named for the sake of a partial index.
            conditions |= {"tournament_id": self.tournament_id, "round__gt": 0}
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
        return {prefix + name: value for name, value in conditions.items()}

    def _date_filters(self, rows: QuerySet[Any]) -> list[Q]:
        """Returns the conditions on the date, of which a game must meet one."""
        if not self.since and not self.until:
            return [Q()]
        played = self._date_range(self.zone)
        if rows.model is Seat or self.source == "played":
            return [played]
        date_column = "imported__recorded_date" if rows.model is Game else "recorded_date"
        within = self._date_range(UTC) & Q((f"{date_column}__gt", ""))
        if rows.model is Game:
            # The first is only there to bound the scan of an index.
            near = self._date_range(UTC, margin=timedelta(days=1))
            within = near & (within | played & ~Q(source=Source.IMPORT))
        if not self.since:
            return [within]
        # A record of only a year or a month is sorted at its start, which may be before `since`.
        month = datetime(self.since.year, self.since.month, 1, tzinfo=UTC)
        spans_first_day = Q((f"{date_column}__in", [f"{month:%Y}", f"{month:%Y-%m}"]))
        return [within, spans_first_day & Q(ended_at__in=[month.replace(month=1), month])]

    def _date_range(self, zone: tzinfo, margin: timedelta = timedelta()) -> Q:
        condition = Q()
        # The first days of year 1 would overflow, and no game is that old.
        if self.since and self.since.year > 1:
            condition &= Q(ended_at__gte=datetime.combine(self.since, time(), zone) - margin)
        if self.until:
            last_day = max(self.until, date(2, 1, 1))
            condition &= Q(ended_at__lte=datetime.combine(last_day, time.max, zone) + margin)
        return condition


def _has_opponent(condition: Q) -> Exists:
    """Returns the filter on a seat whose game's other seat meets the condition."""
    return Exists(Seat.objects.filter(condition, game=OuterRef("game")).exclude(pk=OuterRef("pk")))


def _newest_ids(rows: QuerySet[Any], after: Cursor | None) -> QuerySet[Any, str]:
    key = "id" if rows.model is Game else "game_id"
    if after:
        shown = Q(ended_at=after.ended_at, **{f"{key}__gte": after.game_id})
        rows = rows.filter(ended_at__lte=after.ended_at).exclude(shown)
    return rows.order_by("-ended_at", f"-{key}").values_list(key, flat=True)
