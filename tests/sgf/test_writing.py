from random import Random

import pytest

from kropki import Variant
from kropki.colours import ByColour
from kropki.position import Stop
from kropki.sgf.digest import Digest, read_games
from kropki.sgf.record import read
from kropki.sgf.verdict import verdict_on
from kropki.sgf.writer import write
from kropki.tree import Tree
from kropki.tree_json import packed, unpacked
from tests.support.random_games import random_game
from tests.support.records import CASES, each_record, expected_in, record_at

HEAD = "(;GM[40]SZ[9]RU[russian]"


def rewritten(text):
    [record] = read(text)
    return write(unpacked(packed(record.tree)))


def moves_of(text):
    return text[text.index("InstantWin=0]") + len("InstantWin=0]") :]


def check_round_trip(record):
    text = write(unpacked(packed(record.tree)))
    [again] = read(text.encode())
    assert verdict_on(again) == verdict_on(record)
    assert rewritten(text) == text


@each_record()
def test_a_real_record_keeps_its_verdict(path, expected):
    check_round_trip(record_at(path))


@pytest.mark.parametrize(
    "name", [name for name, case in expected_in(CASES).items() if "captured" in case]
)
def test_a_small_case_keeps_its_verdict(name):
    check_round_trip(record_at(CASES / name))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("variant", Variant)
def test_a_random_game_replays_to_the_same_board(variant, seed):
    opening, history = random_game(variant, seed)
    set_up = ByColour(*(tuple(opening.board.grid.points(dots)) for dots in opening.board.dots))
    tree = Tree.starting(opening.options, set_up, opening.to_move)
    history = history[: Random(seed).randint(len(history) // 2, len(history))]
    for parent, (turn, position) in enumerate(history):
        tree.add(parent, turn, position)
    text = write(tree)
    [record] = read(text)
    assert record.final.board == history[-1][1].board
    assert text.count("pressed STOP") == any(isinstance(turn, Stop) for turn, _ in history)
    check_round_trip(record)


@pytest.mark.parametrize(
    "moves",
    [
        ";B[aa](;W[bb];B[cc](;W[dd])(;W[ee]C[or so]))(;W[cc]))",
        ";B[aa](;C[the game ended here])(;W[bb]))",
        r"C[a \] and a \\, Żółć, точка" + "\n" + "second line];B[aa]BL[12.5])",
    ],
)
def test_variations_and_comments_are_kept(moves):
    assert moves_of(rewritten(HEAD + moves)) == moves


def test_column_27_is_written_as_a_capital():
    assert rewritten("(;GM[40]SZ[39:32]RU[russian];B[Aa];W[MF])").endswith(";B[Aa];W[MF])")


def test_a_tree_that_forks_at_every_move_needs_no_recursion():
    points = [
        x + y
        for x in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN"
        for y in "acegikmoqsuwyACEGIKMOQSUWY"
    ]
    moves = "".join(f"(;B[{point}]" for point in points) + ")(;W[ZZ])" * len(points) + ")"
    assert moves_of(rewritten("(;GM[40]SZ[52]RU[russian]" + moves)) == moves


def test_an_illegal_move_in_a_variation_is_refused_with_its_place():
    [reading] = read_games("a.sgf", HEAD + ";B[aa]\n(;W[bb])\n(;W[aa]))")
    assert str(reading.game).startswith("Line 3, character 2: Move 2, W[aa], is illegal.")


@pytest.mark.parametrize(
    ("facts", "result", "winner", "ending"),
    [
        ("RE[W+Resign]", "W+Resign", "red", "resignation"),
        ("RE[B+T]", "B+T", "blue", "time"),
        ("RE[B+G]", "B+G", "blue", "stop"),
        ("RE[Draw]", "0", None, "unknown"),
        ("RE[Void]", "Void", None, "aborted"),
        ("DT[2020-13-45]TM[x]OT[?]", "?", None, "unknown"),
    ],
)
def test_the_recorded_result_is_kept(facts, result, winner, ending):
    [(_, _, game)] = read_games("a.sgf", f"{HEAD}{facts})")
    assert isinstance(game, Digest)
    assert (game.result, game.winner, game.ending) == (result, winner, ending)
