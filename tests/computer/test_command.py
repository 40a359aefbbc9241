import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from benchmarks.match import wilson_interval
from benchmarks.programs import record_of
from kropki import Colour, Options, Variant
from kropki.colours import ByColour
from kropki.sgf.writer import write
from kropki.tree import Tree

ROOT = Path(__file__).parents[2]
EMPTY = record_of(Options(width=5, height=5), ())
COLUMNS = "abcde"
OPTIONS = ("--level", "6", "--seconds", "600", "--seed", "1")


def record(properties, variant=Variant.TERRITORY):
    tree = Tree.starting(Options(variant, 5, 5), ByColour((), ()), Colour.BLUE)
    return f"{' '.join(write(tree).split())[:-1]}{properties})"


def dots(names):
    return "".join(f"[{name}]" for name in names)


@pytest.fixture
def answers(monkeypatch):
    # The command sets this variable, which would send child processes to a cold cache.
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def ask(*lines, options=OPTIONS):
        text = b"".join(line if isinstance(line, bytes) else f"{line}\n".encode() for line in lines)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        output = io.StringIO()
        call_command("computer", *options, stdout=output)
        return output.getvalue().splitlines()

    return ask


def test_a_capture_is_written_with_its_ring(answers):
    assert answers(record("AB[cb][bc][dc]AW[cc][ce][bd][dd];W[aa]")) == ["cd.cbdccdbccb"]


def test_a_capture_that_closes_by_itself_is_played_and_a_won_game_is_stopped(answers):
    capture = record("AB[cb][bc][dc]AW[cc][ce][bd][dd];W[aa]", Variant.OLD_STANDARD)
    won = record("AB[ba][ab][cb]AW[bb];B[bc];W[ee]", Variant.NO_TERRITORY)
    assert [move.split(".")[0] for move in answers(capture, won)] == ["cd", "stop"]


def test_json_gives_blue_s_prospects_with_komi_whoever_is_to_move(answers):
    lines = record("KM[60]"), record("KM[60];B[cc]"), "hello"
    *moves, error = map(json.loads, answers(*lines, options=(*OPTIONS, "--json")))
    for answer in moves:
        assert answer.keys() == {"move", "win_chance", "lead"}
        assert (answer["win_chance"] < 0.1, answer["lead"] < -40) == (True, True)
    assert error.keys() == {"error"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "SGF"),
        ("hello", "SGF"),
        (b"\xff\xfe\x00\n", "SGF"),
        (EMPTY[:-1], "incomplete"),
        (EMPTY * 2, "one record"),
        (record(";B[aa];W[aa]"), "Move 2"),
        (record("RE[B+R]"), "over"),
        (record("AB" + dots(x + y for x in COLUMNS for y in COLUMNS)), "over"),
        (record("AB[cb][bc][dc]AW[cc];B[cd.cbdccdbccb]").replace("Win=0", "Win=1"), "over"),
    ],
)
def test_a_bad_line_gets_one_error_and_the_next_is_read(answers, line, cause):
    error, move = answers(line, EMPTY)
    assert error.startswith("error: ")
    assert cause in error
    assert len(move) == 2


@pytest.mark.parametrize("options", [("--level", "9"), ("--seconds", "0"), ("--seconds", "nan")])
def test_bad_options_are_refused(answers, options):
    with pytest.raises(CommandError):
        answers(options=options)


def match(first, second):
    command = [sys.executable, "-m", "benchmarks.match", first, second, "--games=2", "--size=7"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


def test_a_match_alternates_colours_and_an_illegal_move_loses():
    stubborn = shlex.join([sys.executable, "-uc", "import sys\nfor _ in sys.stdin: print('aa')"])
    hasty = shlex.join([sys.executable, "-uc", "import sys\nfor _ in sys.stdin: print('zz')"])
    report = match(stubborn, hasty)
    assert "Game 1, as blue: +1 red: zz" in report
    assert "Game 2, as red: +1 blue: zz" in report
    assert "Won 2, drew 0, lost 0" in report


def test_the_confidence_interval_is_wilsons():
    assert wilson_interval(0.8, 40) == pytest.approx((0.6524, 0.8950), abs=1e-4)


def test_a_record_can_shorten_the_time_to_think(answers, monkeypatch, compiled_search):
    from kropki.computer import player

    allowed, think = [], player.think
    monkeypatch.setattr(
        player,
        "think",
        lambda *args, **given: allowed.append(given["seconds"]) or think(*args, **given),
    )
    answers(*(record(f"MT[{value}]") for value in ("0.25", "9000", "0", "nan", "soon")))
    assert allowed == [0.25, 600, 600, 600, 600]
