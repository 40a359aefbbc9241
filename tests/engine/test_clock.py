from kropki.clock import Clock, TimeControl
from tests.support.diagrams import BLUE, RED

INCREMENT = TimeControl(60_000, increment=10_000)
DELAY = TimeControl(60_000, delay=7_000)


def red_to_move(control, now=0):
    return Clock.set_for(control).pressed(BLUE, control, now)


def test_nothing_runs_before_the_first_move():
    assert Clock.set_for(INCREMENT).deadline is None


def test_an_increment_is_added_after_each_move():
    clock = red_to_move(INCREMENT).pressed(RED, INCREMENT, now=4_000)
    assert clock == Clock((70_000, 66_000), BLUE, starts_at=4_000)
    assert clock.deadline == 74_000


def test_a_delay_is_free_and_does_not_accumulate():
    clock = red_to_move(DELAY)
    assert clock.deadline == 67_000
    assert clock.pressed(RED, DELAY, now=3_000).left.red == 60_000
    assert clock.pressed(RED, DELAY, now=9_000).left.red == 58_000


def test_lag_is_not_charged_and_never_gains_time():
    clock = red_to_move(INCREMENT)
    assert clock.pressed(RED, INCREMENT, now=4_000, lag=400).left.red == 66_400
    assert clock.pressed(RED, INCREMENT, now=100, lag=1_000).left.red == 70_000


def test_a_clock_never_falls_below_zero():
    assert red_to_move(INCREMENT).halted(now=999_999) == Clock((70_000, 0))


def test_no_clock_has_no_deadline():
    assert red_to_move(None).deadline is None


def test_stop_gives_four_minutes_with_or_without_a_clock():
    assert red_to_move(DELAY).after_stop(BLUE, now=1_000).deadline == 241_000
    assert red_to_move(None).after_stop(RED, now=1_000) == Clock((240_000, None), BLUE, 1_000)


def test_postponing_moves_the_deadline():
    assert red_to_move(INCREMENT).postponed(5_000).deadline == 65_000
