"""What the computer answers. These are plain values, which can cross between processes."""

from typing import NamedTuple

from kropki.position import Move

LEVELS = range(1, 6)
DEFAULT_SECONDS = {1: 0.2, 2: 0.2, 3: 0.5, 4: 1.0, 5: 3.0}
"""The most that each level thinks about a move. All but the last usually need far less."""


class Candidate(NamedTuple):
    """A move, with estimates for the player who would make it."""

    move: Move
    win_chance: float
    lead: float
    """The final margin, in dots."""


class Thought(NamedTuple):
    candidates: tuple[Candidate, ...]
    """The move to play, and then the next best few."""
    wants_count: bool
    resigns: bool
