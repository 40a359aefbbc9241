"""What one player may do without the other: abort, give time, and claim a game that was left."""

from dataclasses import replace

from games.play.locking import LockedGame
from games.play.refusals import GameRefusal
from kropki import Colour
from kropki.results import Ending, Result

GIFT_MS = 15_000
MAX_TIME_AFTER_GIFT_MS = 4 * 60 * 60 * 1000


def abort(locked: LockedGame) -> None:
    _check_no_stop(locked)
    if not locked.policy.allows_abort:
        raise GameRefusal("not-in-tournament")
    if locked.state.both_have_moved:
        raise GameRefusal("too-late-to-abort")
    locked.end(Result(Ending.ABORTED))


def give_time(locked: LockedGame, giver: Colour) -> None:
    _check_no_stop(locked)
    clock = locked.state.clock.given(giver.opponent, GIFT_MS)
    left = clock.left.of(giver.opponent)
    if left is None:
        raise GameRefusal("no-clock")
    if left > MAX_TIME_AFTER_GIFT_MS:
        raise GameRefusal("enough-time")
    deadline = clock.deadline or locked.state.deadline
    stamp = locked.advance(replace(locked.state, clock=clock, deadline=deadline))
    locked.events.append({"kind": "gift", "colour": giver, "time_given": GIFT_MS, **stamp})


def claim(locked: LockedGame, claimant: Colour) -> None:
    _check_no_stop(locked)
    if locked.policy.claim_after_ms is None:
        raise GameRefusal("no-claim" if locked.game.is_correspondence else "no-clock")
    away_since = locked.game.sides.of(claimant.opponent).away_since
    if away_since is None or locked.now < away_since + locked.policy.claim_after_ms:
        raise GameRefusal("opponent-not-gone")
    if locked.was_driven_away(claimant.opponent):
        locked.end(Result(Ending.ABORTED))
    else:
        locked.end(locked.forfeit(claimant.opponent, Ending.ABSENCE))


def _check_no_stop(locked: LockedGame) -> None:
    """Refuses once STOP has been pressed, by rule N4."""
    if locked.state.position.stopped:
        raise GameRefusal("after-stop")
