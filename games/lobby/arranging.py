"""Makes a page's sections out of a `Drawing`, with no template rendered for any one reader."""

import re
from collections.abc import Set
from itertools import islice
from typing import NamedTuple

from django.utils.safestring import SafeString

from games.lobby import sections
from games.lobby.drawing import Drawing, ListedPlayer
from games.lobby.fragments import fragment
from games.lobby.presets import PRESETS, Preset
from kropki.serial import Json

LOBBY_PAGE = "/"
WATCH_PAGE = "/watch/"
WAITING_PAGE = "/pairing/"
DRAWN_PAGES = (LOBBY_PAGE, WATCH_PAGE, WAITING_PAGE)

MAX_ROWS = 50
MAX_BOARDS_IN_LOBBY = 7
"""The lead, and two rows of three."""
MAX_WAITERS_NAMED = 3
_ROWS = "[rows]"
_BOARD_SLOT = re.compile(r'data-board="(\w+)">')
_GAME_LISTS = ("games", "results")


class Circle(NamedTuple):
    """A reader, and the people whom they see sooner or not at all."""

    user_id: int | None
    followed: Set[int]
    """Only those with an offer in the drawing."""
    blocked: Set[int]
    """Either way."""
    settings: tuple[str, ...] = ()
    """The presets that the reader waits for."""


class Queue(NamedTuple):
    name: str
    preset: Preset
    is_joined: bool
    nicks: tuple[str, ...]
    unnamed: int


def offering_users(drawing: Drawing) -> set[int]:
    """Those whose rows come first for their followers."""
    rows = next(iter(drawing.by_language.values())).rows
    return {pk for name in rows.keys() - _GAME_LISTS for users, _ in rows[name] for pk in users}


class Arranger:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._people = [pk for pk, player in drawing.players.items() if not player.is_bot]
        self._views: dict[tuple[object, ...], Json] = {}

    def arranged(self, page: str, language: str, circle: Circle) -> Json:
        """Maps the name of each section of one of the `DRAWN_PAGES` to its markup."""
        # Most readers have the same lists.
        key = page, language, frozenset(circle.followed), frozenset(circle.blocked)
        if key not in self._views:
            self._views[key] = self._lists(page, language, circle)
        return self._views[key] | ({} if page == WATCH_PAGE else self._queues(language, circle))

    def _lists(self, page: str, language: str, circle: Circle) -> Json:
        drawing, markup = self._drawing, self._drawing.by_language[language]

        def lists(*names: str, limit: int = MAX_ROWS, **context: bool) -> Json:
            found = {}
            for name in names:
                rows = [row for row in markup.rows[name] if circle.blocked.isdisjoint(row[0])]
                if name not in _GAME_LISTS:
                    rows.sort(key=lambda row: circle.followed.isdisjoint(row[0]))
                found[name] = _section(language, name, [row for _, row in rows[:limit]], **context)
            return found

        view: Json = {}
        if page != WATCH_PAGE:
            view |= lists("correspondence_invitations")
        if page != WAITING_PAGE:
            limit = MAX_BOARDS_IN_LOBBY if page == LOBBY_PAGE else MAX_ROWS
            shown = {pk for pk, users in drawing.seated.items() if circle.blocked.isdisjoint(users)}
            boards = islice((each for each in drawing.boards.items() if each[0] in shown), limit)
            has_lead = drawing.lead_id in shown
            view |= lists("results") | lists("games", limit=limit, has_lead=has_lead)
            view |= {f"board:{game_id}": board for game_id, board in boards}
            view["lead"] = SafeString(markup.lead if has_lead else "")
        if page == LOBBY_PAGE:
            view |= lists("invitations", *sections.REGISTERED.keys() & markup.rows.keys())
            view["announcement"] = SafeString(markup.announcement)
            view["players"] = self._players(language, circle.blocked)
        return view

    def _queues(self, language: str, circle: Circle) -> Json:
        """Shows only those whom the reader could be paired with."""
        unpairable = {circle.user_id, *circle.blocked}
        waiting = [each for each in self._drawing.waiting if each.id not in unpairable]

        def queue(name: str) -> Queue:
            nicks = [each.nick for each in waiting if name in each.settings]
            named = tuple(islice(filter(None, nicks), MAX_WAITERS_NAMED))
            return Queue(
                name, PRESETS[name], name in circle.settings, named, len(nicks) - len(named)
            )

        is_alone = not waiting and all(pk in unpairable for pk in self._people)
        return {
            "settings": fragment("settings", language, queues=tuple(map(queue, PRESETS))),
            "company": fragment("company", language) if is_alone else "",
        }

    def _players(self, language: str, blocked: Set[int]) -> SafeString:
        def row(player: ListedPlayer) -> str:
            game_id = "" if player.opponent_id in blocked else player.game_id
            return fragment("player_row", language, player=player._replace(game_id=game_id))

        listed = (each for pk, each in self._drawing.players.items() if pk not in blocked)
        return _section(language, "players", [*map(row, listed)])


def with_boards(view: Json) -> Json:
    """Puts each live board into its slot, as the page's script does with later ones."""

    def filled(slot: re.Match[str]) -> str:
        return f"{slot[0]}{view.get(f'board:{slot[1]}', '')}"

    names = view.keys() & {"lead", "games"}
    return view | {name: SafeString(_BOARD_SLOT.sub(filled, view[name])) for name in names}


def _section(language: str, name: str, rows: list[str], **context: bool) -> SafeString:
    frame = fragment(name, language, rows=_ROWS, count=len(rows), **context) if rows else ""
    return SafeString(frame.replace(_ROWS, "".join(rows)))
