"""What a tournament's socket sends, besides its chat."""

from typing import Literal

from typing_extensions import TypedDict


class TournamentParts(TypedDict):
    """The markup of the page's sections and boards: first all, and then those that change."""

    type: Literal["parts"]
    parts: dict[str, str]


class TournamentGame(TypedDict):
    """The player's live game, until both sides have moved in it."""

    type: Literal["game"]
    url: str | None


class TournamentStatus(TypedDict):
    """For a table. `arena` is the status of the player's entry, while an arena is pairing."""

    type: Literal["status"]
    state: str
    arena: str | None


TournamentMessage = TournamentParts | TournamentGame | TournamentStatus
