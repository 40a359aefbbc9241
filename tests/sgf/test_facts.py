"""Dates, komi and the score that decided a game."""

from random import Random

import pytest

from kropki import Variant
from kropki.results import Ending
from kropki.scoring import final_score, recorded_lead
from kropki.sgf.dates import recorded_date
from kropki.sgf.digest import digest_of
from kropki.sgf.record import read
from kropki.sgf.verdict import verdict_on
from kropki.variants.count import count
from tests.support.random_games import random_game
from tests.support.records import each_record, record_at

# Blue holds one dot. Red has an open pool round two of Blue's, which a count would take.
POSITION = "AB[gc][gd]AW[gb][fc][fd][hc][hd][ge];W[bb];B[ba];B[ab];B[cb];B[bc.bacbbcabba]"


@pytest.mark.parametrize(
    ("written", "date"),
    [
        *((each, "2013-04-09") for each in ("2013-04-09", "2013.4.9", "2013/04/09", "20130409")),
        *((each, "2013-04-09") for each in ("09.04.2013", "9. 4. 2013 r.", "2013-04-09,10")),
        *((each, "2013-04-19") for each in ("19/04/2013", "04/19/2013", "19-04-2013 7:05")),
        *((each, "2013-04") for each in ("2013-04", "04.2013", "2013.04.??", "2013-04-00")),
        *(
            (each, "2013")
            for each in ("2013", "2013.??.??", "2013-14", "wiosna 2013", "09/04/2013")
        ),
        *((each, None) for each in ("", "?", "2013-02-30", "31.04.2013", "09.04.13", "120130")),
    ],
)
def test_a_date_says_no_more_than_the_record(written, date):
    found = recorded_date(written)
    assert (found and found.text) == date


def test_a_recorded_time_is_kept_for_sorting():
    assert recorded_date("2016-05-07 23:30:05").start.isoformat() == "2016-05-07T23:30:05+00:00"


@pytest.mark.parametrize(
    ("komi", "margin", "assumed"),
    [("0.5", -0.5, 0), ("-2", 2, 0), ("1,5", -1.5, 0), ("0", 0, 0), ("nan", 0, 1), ("1e999", 0, 1)],
)
def test_komi_is_added_to_red(komi, margin, assumed):
    [record] = read(f"(;GM[40]SZ[9]RU[russian]KM[{komi}])")
    verdict = verdict_on(record)
    assert (repr(verdict["margin"]), len(verdict["assumed"])) == (repr(margin), assumed)


@pytest.mark.parametrize(
    ("facts", "score"),
    [
        ("RE[W+1]", (1, 2)),
        ("RE[B+1]", (1, 0)),
        ("RE[W+1.5]KM[0.5]", (1, 2.5)),
        ("RE[Draw]KM[-1]", (1, 1)),
        ("RE[B+7]", None),
        ("RE[W+R]", None),
        ("", None),
    ],
)
def test_the_final_score_is_the_one_that_gives_the_recorded_margin(facts, score):
    [record] = read(f"(;GM[40]SZ[9]{facts}{POSITION})")
    assert final_score(record.tree) == score


@pytest.mark.parametrize(("dots", "ending"), [(24, Ending.UNKNOWN), (25, Ending.FULL_BOARD)])
def test_a_record_with_no_result_has_ended_if_its_board_is_full(dots, ending):
    points = [column + row for row in "abcde" for column in "abcde"]
    # Blue fills the board from the top, and Red from the bottom.
    moves = (f";B[{points.pop(0)}]" if n % 2 == 0 else f";W[{points.pop()}]" for n in range(dots))
    [record] = read(f"(;GM[40]SZ[5]RU[russian]{''.join(moves)})")
    assert digest_of(record).ending is ending


@each_record()
def test_a_real_game_won_on_score_has_a_final_score(path, expected):
    score = final_score(record_at(path).tree)
    assert (score and score.blue - score.red) == recorded_lead(expected["recorded"])


def test_the_totals_of_a_count_differ_by_its_lead():
    rounded = 0
    for seed in range(12):
        _, history = random_game(Variant.TERRITORY, seed)
        for _, position in Random(seed).sample(history, 12):
            found = count(position.board, position.to_move)
            assert found.totals.blue - found.totals.red == found.lead
            for total, taken, points in zip(
                found.totals, found.score, found.pool_points, strict=True
            ):
                assert abs(total - taken - points / 2) <= 0.5
            rounded += sum(found.pool_points) % 2
    assert rounded
