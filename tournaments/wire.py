"""What a tournament's socket sends, besides its chat."""

from typing import Literal

from typing_extensions import TypedDict


class TournamentVersion(TypedDict):
    """A page that shows another version fetches its parts again."""

    type: Literal["version"]
    version: str


class TournamentGame(TypedDict):
    """The player's live game, until both sides have moved in it."""

    type: Literal["game"]
    url: str | None


class TournamentStatus(TypedDict):
    """For a table. `arena` is the status of the player's entry, while an arena is pairing."""

    type: Literal["status"]
    state: str
    arena: str | None


TournamentMessage = TournamentVersion | TournamentGame | TournamentStatus
