"""What a solver is told."""

import subprocess
import sys

import pytest

from kropki import Point, errors
from kropki.notation import write_point
from kropki.position import Stop
from kropki.puzzles.judging import hint, judge, solution
from kropki.puzzles.referees.base import Status
from tests.puzzles import examples
from tests.puzzles.examples import CLOSE, EDGE, LADDER, NET, SAFE_STOP, SAVE, UNSAFE_STOP
from tests.puzzles.reference import Contest, free_points, write_turn
from tests.support.diagrams import BLUE, RED


def text(turns):
    return " ".join(map(write_turn, turns))


def right_dots(puzzle):
    moves = map(write_point, free_points(puzzle.position))
    return " ".join(move for move in moves if judge(puzzle, [move]).status is not Status.WRONG)


def test_a_right_move_gets_one_reply_and_the_last_one_solves():
    first = judge(LADDER, ["gf"])
    assert (first.status, text(first.answer), first.moves_left) == (Status.RIGHT, "fe", 4)
    last = judge(LADDER, ["gf", "ff", "ef", "df", "cf"])
    assert (last.status, last.answer) == (Status.SOLVED, ())
    assert text(last.played[:4]) == "gf fe ff ee"
    assert last.position.board.score.blue == 5


def test_every_move_that_reaches_the_goal_is_accepted():
    solving = [move for move in ("dd", "de") if judge(examples.TWO_WAYS, [move]).status == "solved"]
    assert solving == ["dd", "de"]
    assert len(right_dots(examples.TWO_WAYS).split()) == 2


def test_a_wrong_move_is_refuted_by_an_escape():
    verdict = judge(LADDER, ["fe"])
    assert (verdict.status, text(verdict.answer)) == (Status.WRONG, "gf")


def test_a_wrong_last_move_still_gets_a_reply():
    verdict = judge(LADDER, ["gf", "ff", "ef", "df", "aa"])
    assert verdict.status is Status.WRONG
    assert [move.colour for move in verdict.answer] == [RED]


def test_a_net_holds_where_a_threat_does_not():
    assert right_dots(NET) == "ed"


def test_a_double_threat_reaches_the_edge():
    end = judge(EDGE, text(solution(EDGE)[::2]).split())
    assert end.status is Status.SOLVED
    assert Contest.of(EDGE).winner_now(end.position, left=0) is BLUE


def test_a_failed_rescue_is_played_out_to_the_capture():
    verdict = judge(SAVE, ["aa"])
    assert verdict.status is Status.WRONG
    assert Contest.of(SAVE).winner_now(verdict.position, left=1) is RED
    assert judge(SAVE, [write_turn(hint(SAVE))]).status is Status.SOLVED


@pytest.mark.parametrize(
    ("move", "status"),
    [
        ("db.cbdbebfceddecdbccb", Status.SOLVED),
        ("da.cbdaebfceddecdbccb", Status.SOLVED),
        ("dc.cbdccdbccb.ebfceddceb", Status.SOLVED),
        ("dc.cbdccdbccb", Status.WRONG),
        ("db", Status.WRONG),
    ],
)
def test_closing_is_judged_by_the_rings_chosen(move, status):
    assert judge(CLOSE, [move]).status is status


def test_stop_solves_only_where_it_loses_nothing():
    assert judge(SAFE_STOP, ["stop"]).status is Status.SOLVED
    assert judge(SAFE_STOP, ["bc"]).status is Status.WRONG


def test_an_unsafe_stop_is_refuted_by_entering_the_pool():
    verdict = judge(UNSAFE_STOP, ["stop"])
    assert verdict.status is Status.WRONG
    assert verdict.answer[-1].dot == Point(2, 3)
    assert verdict.position.board.score.red == 1


def test_stop_follows_the_move_that_makes_it_safe():
    verdict = judge(UNSAFE_STOP, ["bc"])
    assert (verdict.status, verdict.answer) == (Status.SOLVED, (Stop(BLUE),))


def test_hints_go_on_from_the_moves_so_far():
    assert write_turn(hint(LADDER, ["gf", "ff"])) == "ef"
    assert solution(LADDER, ["gf", "ff"]) == solution(LADDER)


@pytest.mark.parametrize(
    ("puzzle", "moves", "error"),
    [
        (LADDER, [""], errors.BadNotation),
        (LADDER, ["zz"], errors.OffBoard),
        (LADDER, ["ge"], errors.PointTaken),
        (LADDER, ["gf", "fe"], errors.PointTaken),
        (LADDER, ["stop"], errors.StopNotInRules),
        (LADDER, ["aa", "gf"], errors.GameOver),
        (CLOSE, ["aa.cbdccdbccb"], errors.RingNeedsOwnDots),
        (SAFE_STOP, ["stop", "aa"], errors.GameOver),
    ],
)
def test_illegal_input_is_refused(puzzle, moves, error):
    with pytest.raises(error):
        judge(puzzle, moves)


def test_there_is_no_hint_after_a_wrong_move():
    with pytest.raises(errors.GameOver):
        hint(LADDER, ["aa"])


def test_judging_and_mining_load_no_compiled_library():
    code = (
        "import sys, kropki.puzzles, kropki.puzzles.mining;"
        "print({'numba', 'numpy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
