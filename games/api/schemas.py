"""The shapes that only the API gives: finished games, and lists of what the sockets also send."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from games.lobby.serializers import Invitation
from games.play.wire import OwnGame, Result, Seated
from kropki import Colour
from kropki.results import Ending
from kropki.wire import Realm, Score, Texts


class FinalScore(TypedDict):
    """The score that gave the result, with pools and komi."""

    blue: int | float
    red: int | float


class RatingChange(TypedDict):
    before: int
    after: int | None


class GameSummary(Seated):
    """It does not count if moderators `annulled` it, or if it ended `unplayed`, before both moved.

    `recorded_date` is as much of an import's date as its record gives, such as 2019 or 2019-04-13.
    """

    url: str
    ratings: dict[Colour, RatingChange] | None
    annulled: bool
    unplayed: bool
    imported: bool
    started_at: datetime
    ended_at: datetime | None
    recorded_date: str | None
    length: Annotated[int, Field(description="The number of moves.")]
    score: Annotated[Score, Field(description="The dots inside closed realms.")]
    final_score: Annotated[FinalScore | None, Field(description="Null if no score decided it.")]
    result: Result
    winner: Colour | None
    ending: Ending | None


class Turn(TypedDict):
    kind: Literal["move", "stop"]
    colour: Colour
    dot: Annotated[str | None, Field(None, description="A move's dot.")]
    dots: Annotated[str | None, Field(None, description="What a STOP placed for the opponent.")]
    realms: list[Realm]
    score: Score
    time_left: Annotated[int | None, Field(description="The player's, in milliseconds.")]


class SetUpChange(Texts):
    """Dots that a record adds or removes after its start."""

    after_moves: Annotated[int, Field(description="How many items of `moves` come before it.")]
    empty: str
    realms: Annotated[list[Realm], Field(description="All that stand after it.")]


class WholeGame(GameSummary):
    set_up: Annotated[Texts, Field(description="Each side's set-up dots.")]
    set_up_changes: list[SetUpChange]
    komi: Annotated[int | float, Field(description="Added to Red's score.")]
    moves: list[Turn]


class GamePage(TypedDict):
    games: list[GameSummary]
    next: Annotated[str | None, Field(description="The address of the next page.")]


class InvitationList(TypedDict):
    invitations: list[Invitation]


class StartedGame(TypedDict):
    game: Annotated[str, Field(description="Its id.")]


class OwnGames(TypedDict):
    games: list[OwnGame]


class ImportOutcome(TypedDict):
    game: Annotated[str | None, Field(description="Its id, or null if it was refused.")]
    new: Annotated[bool, Field(description="False also if you had imported it before.")]
    notes: Annotated[list[str], Field(description="Why it was refused, or what was assumed.")]


class ImportReport(TypedDict):
    games: Annotated[list[ImportOutcome], Field(description="In the file's order.")]
