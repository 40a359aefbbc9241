import pytest

from kropki import Game, IllegalMove, Options, Point, Score, errors
from tests.support.diagrams import BLUE, RED, TERRITORY, game_from, play, position_from
from tests.support.records import CASES, record_at

DIAMOND = """
    . . . . . .
    . . x . . .
    . x o x . .
    . . x . . .
    . . . . . o
"""


@pytest.mark.parametrize(
    ("move", "error"),
    [
        ("a", errors.BadNotation),
        ("a1", errors.BadNotation),
        ("aa.cbd", errors.BadNotation),
        ("ga", errors.OffBoard),
        ("af", errors.OffBoard),
        ("cc", errors.PointTaken),
        ("aa.", errors.RingNotClosed),
        ("aa.cbdccdbc", errors.RingNotClosed),
        ("aa.cbdcddcdbccb", errors.RingNeedsOwnDots),
        ("aa.cbdcZZcb", errors.RingNeedsOwnDots),
        ("aa.cbcddcbccb", errors.RingHasGap),
        ("aa.cbdccddccb", errors.RingRepeatsDot),
        ("aa.cbcb", errors.RingCapturesNothing),
        ("aa.cbdccdbccb.cbdccdbccb", errors.RingCapturesNothing),
    ],
)
def test_a_wrong_move_has_its_own_error_and_changes_nothing(move, error):
    game = game_from(TERRITORY, DIAMOND)
    free = game.free_points()
    with pytest.raises(error):
        play(game, move)
    assert (game.free_points(), game.score, game.to_move) == (free, Score(0, 0), BLUE)


@pytest.mark.parametrize(
    ("case", "error"),
    [
        ("C1-dot-inside-realm", errors.PointInRealm),
        ("C2-ring-crosses-itself", errors.RingCrossesItself),
        ("C2-ring-cuts-a-corner", errors.RingCutsRealm),
        ("C2-ring-through-dead-dot", errors.RingNeedsOwnDots),
        ("T3-two-shared-points", errors.RingSharesBorder),
        ("T3-group-shares-two", errors.RingSharesBorder),
    ],
)
def test_a_case_is_refused_for_the_rule_that_it_shows(case, error):
    assert error.template in str(record_at(CASES / f"{case}.sgf"))


@pytest.mark.parametrize("target", [Point(5, 4), Point(2, 1), Point(0, 4), Point(-1, 60)])
def test_only_a_surrounded_enemy_dot_can_be_pointed_at(target):
    with pytest.raises(errors.DotNotSurrounded):
        game_from(TERRITORY, DIAMOND).play(Point(0, 0), enclose=[target])


def test_a_negative_point_is_off_the_board():
    with pytest.raises(errors.OffBoard):
        Game(Options()).play(Point(-1, 3))


def test_a_move_out_of_turn():
    with pytest.raises(errors.OutOfTurn):
        position_from(TERRITORY, DIAMOND).judge_move(RED, Point(0, 0))


def test_an_error_says_where_the_fault_is():
    assert str(errors.PointTaken(Point(2, 4))) == ("That point already has a dot. See point 3·5.")


def test_codes_are_distinct():
    codes = [error.code for error in IllegalMove.__subclasses__()]
    assert len(set(codes)) == len(codes)


def test_nothing_to_undo():
    with pytest.raises(IndexError):
        Game(Options()).undo()
