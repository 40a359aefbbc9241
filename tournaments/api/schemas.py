from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from games.play.wire import Terms
from tournaments.formats.results import Format, Result
from tournaments.models import Entry, Pace, State


class Standing(TypedDict):
    place: Annotated[int | None, Field(description="Null if they were removed or have not come.")]
    nick: Annotated[str, Field(description="Or what stands for one, if `profile` is false.")]
    profile: Annotated[
        bool, Field(description="False for a typed name, a pupil's label and a deleted account.")
    ]
    team: str | None
    bot: bool
    points: float
    direct: float
    strength: Annotated[float, Field(description="Buchholz in a Swiss, or else Sonneborn-Berger.")]
    wins: int
    group: Annotated[int, Field(description="The group, division or side, from 1.")]
    status: Entry.Status | Literal["banned", "annulled"]


class TeamOut(TypedDict):
    place: Annotated[int | None, Field(description="In a team match, null until it has finished.")]
    name: str
    club: Annotated[str | None, Field(description="Null for a class or a typed name.")]
    points: float
    players: Annotated[list[str], Field(description="Those who count, or in a match all by board.")]


class PairingOut(TypedDict):
    id: int
    round: int
    table: Annotated[int | None, Field(description="Null for a bye, and in an arena.")]
    blue: str
    red: Annotated[str | None, Field(description="Null for a bye.")]
    game: Annotated[str | None, Field(description="Null on paper, and for a labelled pupil's.")]
    result: Annotated[Result | None, Field(description="Blue's part first. Signs mean forfeits.")]


class TournamentSummary(Terms):
    """Its terms are those of its games."""

    name: str
    format: Format
    pace: Pace
    state: State
    starts_at: datetime | None
    round: int
    allows_bots: bool
    club: Annotated[str | None, Field(description="Its club's id. Null in a closed one too.")]


class TournamentList(TypedDict):
    tournaments: list[TournamentSummary]


class TournamentOut(TournamentSummary):
    """The `standings` are best first. Before the start, they have those who have joined."""

    standings: list[Standing]
    teams: Annotated[list[TeamOut], Field(description="A match's two, or the ranking of clubs.")]
    pairings: Annotated[list[PairingOut], Field(description="The latest 1,000, oldest first.")]
    all_pairings: Annotated[
        str | None, Field(description="If there are more, the address of their first page.")
    ]


class PairingPage(TypedDict):
    pairings: list[PairingOut]
    next: Annotated[str | None, Field(description="The address of the next page.")]


class EntryOut(TypedDict):
    status: Annotated[Entry.Status, Field(description="`requested` until an organiser approves.")]
