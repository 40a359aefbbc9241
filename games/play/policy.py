"""What a game allows, beyond the rules of Kropki. It follows from the game's pace and source."""

from dataclasses import dataclass, replace

from games.models import Game, Source
from kropki.clock import DAY_MS, TIME_AFTER_STOP_MS

_SECOND_MS = 1000
_MINUTE_MS = 60 * _SECOND_MS


@dataclass(frozen=True, slots=True)
class Policy:
    first_move_ms: int = 2 * _MINUTE_MS
    """The first move has this long. In a live game, clocks start only after it."""
    first_reply_ms: int | None = None
    """A limit on the second move, besides the clock."""
    untimed_move_ms: int = 30 * DAY_MS
    """How long a player who has no clock may take."""
    after_stop_ms: int = TIME_AFTER_STOP_MS
    """How long the opponent has for all their dots after STOP."""
    allows_abort: bool = True
    allows_takeback: bool = True
    claim_after_ms: int | None = 2 * _MINUTE_MS
    """How long a player may be away before the opponent can claim the win. None is for ever."""
    no_show_aborts: bool = True
    """Whether a game that is given up before both have moved is aborted, and not lost."""
    downtime_bonus_ms: int = 20 * _SECOND_MS
    """Given with the time that the site was down, for players to reconnect."""


TIMED = Policy()
UNTIMED = replace(TIMED, claim_after_ms=None)


def policy_of(game: Game) -> Policy:
    policy = UNTIMED if game.main_ms is None else TIMED
    if game.is_correspondence:
        move_ms = game.days * DAY_MS
        policy = replace(UNTIMED, first_move_ms=move_ms, after_stop_ms=move_ms)
    if game.source == Source.COMPUTER:
        # Nobody is kept waiting.
        return replace(policy, first_move_ms=policy.untimed_move_ms)
    if game.source == Source.CLASS:
        # The teacher may still be explaining.
        return replace(policy, first_move_ms=max(policy.first_move_ms, 10 * _MINUTE_MS))
    if game.source == Source.TOURNAMENT:
        # Everyone else is waiting for the round to end.
        return replace(
            policy,
            first_reply_ms=None if game.is_correspondence else policy.first_move_ms,
            untimed_move_ms=10 * _MINUTE_MS,
            allows_abort=False,
            allows_takeback=False,
            no_show_aborts=False,
        )
    return policy
