import math
import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import count as ticks

import pytest

from kropki import Game, Options, Point, Start, Variant
from kropki.computer.player import think
from kropki.computer.thought import LEVELS
from kropki.errors import GameOver
from kropki.pools import all_pools
from tests.support.diagrams import BLUE, RED, TERRITORY, position_from
from tests.support.random_games import random_game


def search(position, level=8, playouts=100, seed=0, recent=()):
    return think(position, recent, level=level, seconds=math.inf, seed=seed, playouts=playouts)


def assert_legal(position, move):
    """As the site judges it, from the dot and the mover's rings."""
    rings = [realm.ring for realm in move.realms if realm.owner is move.colour]
    assert position.judge_move(position.to_move, move.dot, rings) == move


def played_out(options, blue, red, seed):
    position, recent = Game(options, seed=seed).position, []
    while not position.result:
        level = blue if position.to_move is BLUE else red
        result = search(position, level, 20, seed=seed * 1000 + len(recent), recent=recent)
        if result.stops:
            position = position.after(position.judge_stop(position.to_move))
            continue
        move = result.candidates[0].move
        assert_legal(position, move)
        position = position.after(move)
        recent.append(move.dot)
    return position


@pytest.mark.parametrize(
    "options",
    [
        Options(width=5, height=5),
        Options(width=5, height=14, start=Start.CROSS),
        Options(width=10, height=10, start=Start.FOUR_CROSSES, handicap=3),
        Options(width=11, height=11, instant_win=3),
        Options(Variant.NO_TERRITORY, 11, 9, Start.CROSS),
        Options(Variant.NO_TERRITORY, 5, 5),
        Options(Variant.OLD_STANDARD, 9, 9, Start.CROSS),
    ],
)
def test_it_plays_a_whole_game_and_leaves_no_captive_unclosed(options):
    end = played_out(options, blue=8, red=1, seed=1)
    board = end.board
    if not board.free:
        assert not all_pools(board.grid, board.live(BLUE)) & board.live(RED)
    assert end.result.winner is not RED


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("variant", Variant)
def test_every_candidate_and_its_line_are_legal_in_tangled_positions(variant, seed):
    _, history = random_game(variant, seed)
    for _, position in history[:-1]:
        position = replace(position, options=replace(position.options, instant_win=seed % 3 * 30))
        if not position.result:
            for candidate in search(position, playouts=10).candidates:
                reached = position
                for move in (candidate.move, *candidate.line):
                    assert_legal(reached, move)
                    reached = reached.after(move)
                assert 0 <= candidate.win_chance <= 1


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("width", "height"), [(5, 52), (52, 52), (39, 32)])
def test_with_no_time_at_all_it_still_moves(level, width, height):
    position = Game(Options(width=width, height=height, handicap=9)).position
    result = think(position, [Point(width - 1, height - 1)], level=level, seconds=0, seed=0)
    assert_legal(position, result.candidates[0].move)
    assert not result.resigns
    assert not result.wants_count


def test_it_stops_when_the_clock_says_so():
    clock = ticks()
    think(Game(Options()).position, (), level=8, seconds=200, seed=0, clock=lambda: next(clock))
    assert 100 < next(clock) < 210


def test_a_seed_repeats_a_search_and_its_result_survives_pickling():
    position = Game(Options(start=Start.CROSS)).position
    result = search(position, seed=7)
    assert pickle.loads(pickle.dumps(result)) == search(position, seed=7)
    assert any(result != search(position, seed=seed) for seed in range(3))
    assert len({candidate.move.dot for candidate in result.candidates}) == 4


def test_a_full_board_has_no_move():
    with pytest.raises(GameOver):
        search(position_from(TERRITORY, "x x x o o\n" * 5))


ROOMY_POOL = """
    . x x x x x .
    x o o . . . x
    x o . . . . x
    x x x x x x x
    o o o o o o o
    . . . . . . .
"""


@pytest.mark.parametrize(("instant_win", "captured"), [(0, 0), (4, 0), (3, 3)])
def test_a_roomy_pool_is_closed_only_for_an_instant_win(instant_win, captured):
    position = position_from(TERRITORY, ROOMY_POOL, instant_win=instant_win)
    move = search(position).candidates[0].move
    assert position.after(move).board.score.blue == captured


@pytest.mark.parametrize(("to_move", "sign"), [(BLUE, 1), (RED, -1)])
def test_estimates_are_for_the_player_to_move(to_move, sign):
    best = search(position_from(TERRITORY, ROOMY_POOL, to_move)).candidates[0]
    assert sign * best.lead == pytest.approx(6.5, abs=1)
    assert best.win_chance == pytest.approx((sign + 1) / 2, abs=0.01)


@pytest.mark.parametrize(("to_move", "sign"), [(BLUE, 1), (RED, -1)])
def test_komi_can_turn_the_result(to_move, sign):
    position = position_from(TERRITORY, ROOMY_POOL, to_move)
    thought = think(position, (), level=8, seconds=math.inf, seed=0, playouts=100, komi=12.5)
    assert sign * thought.lead == pytest.approx(-6, abs=1)
    assert thought.win_chance == pytest.approx((1 - sign) / 2, abs=0.01)


@pytest.mark.parametrize("to_move", [BLUE, RED])
def test_ownership_is_for_blue_and_in_reading_order_whichever_way_the_board_is_turned(to_move):
    position = position_from(TERRITORY, ROOMY_POOL, to_move)
    pool = [y * 7 + x for y in (1, 2) for x in range(1, 6)]
    for seed in range(20):
        ownership = search(position, seed=seed, playouts=1).ownership
        assert [at for at, share in enumerate(ownership) if abs(share) > 0.4] == pool
        assert min(ownership[at] for at in pool) > 0


def test_it_does_not_keep_a_player_waiting_when_nothing_is_at_stake():
    position = position_from(
        TERRITORY, ". x x x o o o .\n. . . x o . . .\n" * 3 + ". x x x o o o ."
    )
    clock = ticks()
    think(position, (), level=8, seconds=20_000, seed=0, clock=lambda: next(clock))
    assert next(clock) < 500


@pytest.mark.parametrize(("stronger", "weaker"), [(3, 1), (6, 3)])
def test_a_higher_level_beats_a_lower(stronger, weaker):
    options = Options(width=11, height=11, start=Start.CROSS)
    leads = [played_out(options, weaker, stronger, seed).board.score.lead for seed in range(4)]
    assert sum(leads) < 0


def test_the_web_process_can_import_the_result_types_without_loading_numba():
    code = "import sys, kropki.computer.thought; print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_onnx_runtime_keeps_no_telemetry(tmp_path, monkeypatch):
    # It also keeps quiet wherever it sees that it runs in CI.
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    code = "from kropki.computer.network import shipped_network; shipped_network()"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not any(tmp_path.iterdir())
