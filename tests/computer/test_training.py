import subprocess
import sys

import numpy as np
import pytest

from kropki.computer.core.board import BLUE, NO_TERRITORY, OLD_STANDARD, TERRITORY
from kropki.computer.core.features import OWN_DOT
from kropki.computer.network import SHIPPED_NETWORK, shipped_network
from kropki.sgf.record import read
from tests.support.server import ROOT
from training import examples, gating
from training.games import Opening, PlayedGame
from training.human_moves import CROP_SIDE, HumanMoves
from training.replay import ReplayBuffer
from training.self_play import play_game

NEEDS_TORCH = "pip install -r requirements-training.txt"


def small_game(variant=TERRITORY, seed=0):
    return play_game(shipped_network(), Opening(variant, 8, 7, seed))


def test_the_shipped_network_is_small():
    assert SHIPPED_NETWORK.stat().st_size < 5_000_000


@pytest.mark.parametrize("variant", [TERRITORY, NO_TERRITORY, OLD_STANDARD])
def test_a_saved_game_gives_targets_for_the_player_to_move(variant, tmp_path):
    small_game(variant).save(tmp_path / "game.npz")
    game = PlayedGame.load(tmp_path / "game.npz")
    assert game.maps[-1, 1].sum() == pytest.approx(game.leads[-1], abs=0.5)
    found = examples.examples_of_game(game)
    assert game.opening.board().to_move == BLUE
    # Which positions were searched, and so are kept, depends on the network.
    all_kept = game._replace(leads=np.full_like(game.leads, 3), policies=game.policies + 1)
    targets = examples.examples_of_game(all_kept)
    assert targets.gain[:2].tolist() == targets.final_gain[:2].tolist() == [3, -3]
    assert set(found.policy.sum(axis=(1, 2), dtype=float).round(2)) <= {0, 1}
    assert not (found.policy * (found.codes >> OWN_DOT & 3)).any()


def test_a_target_leans_from_the_estimate_towards_what_followed():
    assert examples.lambda_returns(np.array([0, 0, 10])) == pytest.approx([8.1, 9])


def test_a_batch_is_turned_whole_and_comes_from_the_newest_games():
    buffer, random = ReplayBuffer(), np.random.default_rng(0)
    for number in range(3):
        codes = np.arange(35).reshape(1, 5, 7) + 100 * number
        buffer.add(examples.Examples(codes, codes * 2))
    buffer.keep_newest(2)
    batches = [buffer.sample(random) for _ in range(60)]
    assert all((batch.policy == 2 * batch.codes).all() for batch in batches)
    assert {int(codes.min()) for batch in batches for codes in batch.codes} == {100, 200}
    assert len({(batch.codes[0] % 100).tobytes() for batch in batches}) == 8


@pytest.mark.parametrize(("size", "side"), [("30:24", CROP_SIDE), ("30:14", 14)])
def test_a_crop_holds_the_move_that_was_played_wherever_it_falls(size, side):
    moves = HumanMoves(read(f"(;GM[40]SZ[{size}]AW[mk][lj][mi][nj];B[mj])".encode(), None))
    batch = moves.sample(np.random.default_rng(0))
    assert batch.codes.shape[1:] == (side, side)
    assert (batch.policy.sum(axis=(1, 2)) == 1).all()
    rows, ys, xs = np.nonzero(batch.policy)
    assert len({*zip(ys, xs, strict=True)}) > 10
    for row, y, x in zip(rows, ys, xs, strict=True):
        enemies = np.argwhere(batch.codes[row] >> OWN_DOT + 1 & 1)
        assert set(abs(enemies - [y, x]).sum(axis=1)) == {1}


def test_a_network_only_ties_with_itself():
    leads = gating.play_pair(SHIPPED_NETWORK, SHIPPED_NETWORK, seed=3)
    assert gating.score_of(leads) == 0.5 < gating.MIN_SCORE


@pytest.mark.slow
def test_a_run_starts_from_nothing_resumes_and_keeps_a_better_network(tmp_path):
    pytest.importorskip("torch", reason=NEEDS_TORCH)
    network = tmp_path / "network.onnx"

    def train():
        options = ["--minutes", "0.3", "--workers", "1", "--match-games", "4", "--network", network]
        command = [sys.executable, "-m", "training", tmp_path / "run", *options]
        return subprocess.check_output(command, cwd=ROOT, text=True)

    assert f"Wrote {network}" in train()
    games = {path: path.read_bytes() for path in tmp_path.glob("run/games/*.npz")}
    network.write_bytes(SHIPPED_NETWORK.read_bytes())
    assert f"{network} stays" in train()
    assert network.read_bytes() == SHIPPED_NETWORK.read_bytes()
    assert games.items() < {p: p.read_bytes() for p in tmp_path.glob("run/games/*.npz")}.items()
