"""What the table's socket, the account's socket and the API say of a game, beside its events."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from games.play import commands, events
from kropki import Colour, Variant
from kropki.results import Ending
from kropki.wire import Count, Hints, Realm, Score, StopDetails, Texts
from runtime.errors import Refused

GameCommand = commands.Command | commands.Preview
FollowCount = commands.FollowCount
GameEvent = events.GameEvent

Bots = Annotated[list[str], Field(description="Those of these nicks that are bots'.")]
Result = Annotated[str | None, Field(description="As in SGF's RE. Null while the game goes on.")]


class TimeControl(TypedDict):
    """In milliseconds. Only correspondence has `days`, the days for each move."""

    main: int
    increment: int
    delay: int
    days: NotRequired[int]


class Terms(TypedDict):
    id: str
    variant: Variant
    width: int
    height: int
    handicap: int
    instant_win: int
    time_control: TimeControl | None
    rated: bool
    private: bool
    live_count: Annotated[bool, Field(description="Whether its players may follow the count.")]
    from_position: Annotated[bool, Field(description="Whether it begins in a study's position.")]


class Seated(Terms):
    players: Texts
    bots: Bots
    event: Annotated[str | None, Field(description="The id of its tournament.")]


class GameState(Seated, events.Summary):
    result: Result
    ending: Ending | None
    winner: Colour | None


class OwnGame(GameState):
    you: Colour


class Table(Seated):
    type: Literal["table"]
    you: Colour | None
    computer: Colour | None
    computer_missing: bool
    set_up: Texts
    set_up_realms: list[Realm]
    start: events.Summary
    seq: int
    now: int


class TableHints(Hints):
    type: Literal["hints"]
    position: int


class LiveCount(TypedDict):
    type: Literal["count"]
    position: int
    count: Count


class Ack(TypedDict):
    type: Literal["ack"]
    id: str
    seq: NotRequired[Annotated[int, Field(description="Of its event. A chat line has none.")]]


class Previewed(TypedDict):
    type: Literal["preview"]
    id: str
    position: int


class CountPreview(Previewed):
    kind: Literal["count"]
    count: Count


class StopPreview(Previewed, StopDetails):
    score: Score
    cost: Annotated[int, Field(description="By how much the STOP would cut your lead.")]
    end: Annotated[events.Outcome | None, Field(description="If the STOP would end the game.")]


PreviewAnswer = CountPreview | StopPreview
Answer = Ack | Refused | PreviewAnswer
