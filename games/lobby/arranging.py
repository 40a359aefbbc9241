"""Makes a page's sections out of a `Drawing`, with no template rendered for any one reader."""

import re
from collections.abc import Set
from functools import partial
from itertools import islice
from typing import NamedTuple

from django.utils.safestring import SafeString

from games.lobby import sections
from games.lobby.drawing import MAX_PLAYERS_LISTED, Drawing, ListedPlayer
from games.lobby.fragments import fragment
from kropki.serial import Json

LOBBY_PAGE = "/"
WATCH_PAGE = "/watch/"
WAITING_PAGE = "/pairing/"
DRAWN_PAGES = (LOBBY_PAGE, WATCH_PAGE, WAITING_PAGE)

MAX_ROWS = 50
MAX_BOARDS_IN_LOBBY = 7
"""The lead, and two rows of three."""
_ROWS = "[rows]"
_BOARD_SLOT = re.compile(r'data-board="(\w+)">')


class Circle(NamedTuple):
    """A reader, and the people whom they see sooner or not at all."""

    user_id: int | None
    followed: dict[int, ListedPlayer]
    """Only those who are online."""
    blocked: Set[int]


class Arranger:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._people = [pk for pk, player in drawing.players.items() if not player.is_bot]
        self._player_rows: dict[str, dict[int, str]] = {}

    def arranged(self, page: str, language: str, circle: Circle) -> Json:
        """Maps the name of each section of one of the `DRAWN_PAGES` to its markup."""
        markup = self._drawing.by_language[language]

        def lists(*names: str, limit: int = MAX_ROWS) -> Json:
            found = {}
            for name in names:
                rows = sorted(markup.rows[name], key=lambda row: row[0] not in circle.followed)
                shown = [row for owner_id, row in rows if owner_id not in circle.blocked]
                found[name] = _section(language, name, shown[:limit])
            return found

        view: Json = {}
        if page != WATCH_PAGE:
            view |= lists("correspondence_invitations")
            view["settings"] = SafeString(markup.settings)
            waits = page == WAITING_PAGE or circle.user_id in self._drawing.waiting
            view["company"] = self._company(language, circle, waits=waits)
        if page != WAITING_PAGE:
            limit = MAX_BOARDS_IN_LOBBY if page == LOBBY_PAGE else MAX_ROWS
            boards = islice(self._drawing.boards.items(), limit)
            view |= lists("results") | lists("games", limit=limit)
            view |= {f"board:{game_id}": board for game_id, board in boards}
            view["lead"] = SafeString(markup.lead)
        if page == LOBBY_PAGE:
            view |= lists("invitations", *sections.REGISTERED.keys() & markup.rows.keys())
            view["announcement"] = SafeString(markup.announcement)
            view["players"] = self._players(language, circle.followed)
        return view

    def _company(self, language: str, circle: Circle, *, waits: bool) -> SafeString:
        """Counts only those whom the reader could be paired with."""
        unpairable = {circle.user_id, *circle.blocked}
        waiting = sum(pk not in unpairable for pk in self._drawing.waiting)
        is_alone = not waiting and all(pk in unpairable for pk in self._people)
        return fragment("company", language, waiting=waiting, is_alone=is_alone, waits=waits)

    def _players(self, language: str, followed: dict[int, ListedPlayer]) -> SafeString:
        row_of, listed = partial(fragment, "player_row", language), self._drawing.players
        if language not in self._player_rows:
            self._player_rows[language] = {pk: row_of(player=each) for pk, each in listed.items()}
        rows: list[str] = [
            row_of(player=listed.get(pk, each), is_followed=True) for pk, each in followed.items()
        ]
        rows += [row for pk, row in self._player_rows[language].items() if pk not in followed]
        return _section(language, "players", rows[:MAX_PLAYERS_LISTED])


def with_boards(view: Json) -> Json:
    """Puts each live board into its slot, as the page's script does with later ones."""

    def filled(slot: re.Match[str]) -> str:
        return f"{slot[0]}{view.get(f'board:{slot[1]}', '')}"

    names = view.keys() & {"lead", "games"}
    return view | {name: SafeString(_BOARD_SLOT.sub(filled, view[name])) for name in names}


def _section(language: str, name: str, rows: list[str]) -> SafeString:
    frame = fragment(name, language, rows=_ROWS, count=len(rows)) if rows else ""
    return SafeString(frame.replace(_ROWS, "".join(rows)))
