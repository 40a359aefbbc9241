from tournaments.models.entry import Entry
from tournaments.models.log import LogEntry
from tournaments.models.pairing import PUNCTUAL_WITHIN, Pairing
from tournaments.models.schedule import schedule_of
from tournaments.models.tally import StoredTally
from tournaments.models.tournament import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    UNFINISHED,
    Pace,
    State,
    Tournament,
)

__all__ = [
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "PUNCTUAL_WITHIN",
    "UNFINISHED",
    "Entry",
    "LogEntry",
    "Pace",
    "Pairing",
    "State",
    "StoredTally",
    "Tournament",
    "schedule_of",
]
