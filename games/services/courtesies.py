"""What one player may do without the other: abort, give time, and claim a game that was left."""

from dataclasses import replace

from games.refusals import Refusal
from games.services.table import Table
from kropki import Colour
from kropki.results import Ending, Result

GIFT = 15_000
MOST_TIME_AFTER_A_GIFT = 4 * 60 * 60 * 1000
TIME_TO_COME_BACK = 2 * 60 * 1000


def abort(table: Table) -> None:
    _check_no_stop(table)
    if table.state.both_have_moved:
        raise Refusal.because("too-late-to-abort")
    table.end(Result(Ending.ABORTED))


def give_time(table: Table, giver: Colour) -> None:
    _check_no_stop(table)
    clock = table.state.clock.given(giver.opponent, GIFT)
    left = clock.left.of(giver.opponent)
    if left is None:
        raise Refusal.because("no-clock")
    if left > MOST_TIME_AFTER_A_GIFT:
        raise Refusal.because("enough-time")
    longer = replace(table.state, clock=clock, deadline=clock.deadline or table.state.deadline)
    table.record({"kind": "gift", "colour": giver, "time_given": GIFT}, longer)


def claim(table: Table, claimant: Colour) -> None:
    _check_no_stop(table)
    if table.game.time_control is None:
        raise Refusal.because("no-clock")
    away_since = table.game.sides.of(claimant.opponent).away_since
    if away_since is None or table.now < away_since + TIME_TO_COME_BACK:
        raise Refusal.because("opponent-not-gone")
    has_begun = table.state.both_have_moved
    table.end(Result(Ending.ABSENCE, claimant) if has_begun else Result(Ending.ABORTED))


def _check_no_stop(table: Table) -> None:
    """Rule N4."""
    if table.state.position.stopped:
        raise Refusal.because("after-stop")
