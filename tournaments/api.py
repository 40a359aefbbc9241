"""A tournament as read-only JSON."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from tournaments.formats import standings
from tournaments.formats.results import Format, Result
from tournaments.models import Entry, Pace, State, Tournament

router = Router()


class Standing(Schema):
    place: int
    nick: str = Field(description="For a deleted account, words that no nick can be.")
    points: float
    direct: float
    strength: float = Field(description="Buchholz in a Swiss, and otherwise Sonneborn-Berger.")
    wins: int
    group: int = Field(description="The group or division, from 1.")
    status: Entry.Status


class PairingOut(Schema):
    round: int
    blue: str
    red: str | None = Field(description="Null for a bye.")
    game: str | None
    result: Result | None = Field(description="Blue's part first. Signs stand for forfeits.")


class TournamentOut(Schema):
    id: str
    name: str
    format: Format
    pace: Pace
    state: State
    starts_at: datetime | None
    round: int
    standings: list[Standing] = Field(
        description="Best first. Before the start, those who have joined."
    )
    pairings: list[PairingOut]


@router.get(
    "/{slug:tournament_id}",
    response=TournamentOut,
    operation_id="getTournament",
    summary="A tournament",
)
def tournament(request: HttpRequest, tournament_id: str) -> Any:
    found = get_object_or_404(Tournament.objects.listed(), pk=tournament_id)
    schedule = found.schedule()
    pairings = list(
        found.pairings.order_by("round", "pk").values("round", "blue", "red", "game", "result")
    )
    entries = found.entries.select_related("user").order_by("-rating", "pk").in_bulk()
    joined = [pk for pk, entry in entries.items() if entry.status in Entry.PLAYING]
    rows = schedule.standings() if schedule.seeds else standings.table(joined, [])
    nicks = {pk: str(entry) for pk, entry in entries.items()}
    return {
        **{
            name: getattr(found, name)
            for name in ("id", "format", "pace", "state", "starts_at", "round")
        },
        "name": str(found),
        "standings": [
            row._asdict()
            | {
                "nick": nicks[row.player],
                "group": entries[row.player].group + 1,
                "status": entries[row.player].status,
            }
            for row in rows
        ],
        "pairings": [
            row
            | {
                "blue": nicks[row["blue"]],
                "red": nicks.get(row["red"]),
                "result": row["result"] or None,
            }
            for row in pairings
        ],
    }
