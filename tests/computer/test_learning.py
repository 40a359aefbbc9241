"""The parts of training that need PyTorch."""

import copy
from importlib.util import find_spec

import numpy as np
import pytest

from kropki.computer.core.board import TERRITORY
from kropki.computer.core.features import NUM_PLANES, NetworkInput, unpack_planes
from kropki.computer.core.tree import HUMAN_POLICY, MARGIN, POLICY
from kropki.computer.network import SHIPPED_NETWORK, Network, shipped_network
from training.examples import Examples, examples_of_game
from training.games import Opening
from training.self_play import play_game

HAS_TORCH = find_spec("torch") is not None
if HAS_TORCH:
    import torch

    from training import exporting, units
    from training.learner import Learner, planes_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not HAS_TORCH, reason="pip install -r requirements-training.txt"),
]


@pytest.fixture(scope="module")
def game():
    return examples_of_game(play_game(shipped_network(), Opening(TERRITORY, 14, 14, 0)))


@pytest.fixture
def planes(game):
    return planes_of(game.codes)


@pytest.fixture
def learner():
    torch.manual_seed(0)
    return Learner(SHIPPED_NETWORK)


def active_shares(model, planes):
    inputs = units.layer_inputs(model, [planes])
    return [(inputs[reader] > 0).float().mean(dim=1) for _, reader in model.hidden_layers()]


def test_training_unpacks_the_planes_as_the_search_does(game, planes):
    codes, net_input = game.codes[-1], NetworkInput.zeroed()
    net_input.codes[: codes.size] = codes.ravel()
    unpack_planes(net_input, codes.size)
    expected = net_input.planes[: NUM_PLANES * codes.size]
    assert planes[-1].flatten().numpy() == pytest.approx(expected)


def test_nearly_all_units_of_the_shipped_network_work(learner, planes):
    for shares in active_shares(learner.model, planes):
        assert (shares > 0).float().mean() > 0.85


def test_a_dead_block_is_revived_and_the_answers_stay(learner, planes):
    learner.model.blocks[3].first.bias.data.fill_(-100)
    before = learner.model(planes).detach()
    assert learner.review_units([planes]) >= 32
    assert active_shares(learner.model, planes)[3].mean() > 0.3
    assert (learner.model(planes) - before).abs().mean() < 0.01


def test_a_step_leaves_a_units_mean_to_its_bias(learner, game, planes):
    def mean_shift(learner):
        stem, mean = learner.model.stem, planes.mean(dim=(0, 2, 3)).view(1, -1, 1, 1)
        before = (stem.weight * mean).sum(dim=(1, 2, 3)) + stem.bias
        learner.step([game], learning_rate=0.01)
        return ((stem.weight * mean).sum(dim=(1, 2, 3)) + stem.bias - before).abs().max()

    learner.review_units([planes])
    assert mean_shift(learner) < 0.01 < mean_shift(Learner(SHIPPED_NETWORK))


def test_peoples_moves_teach_only_the_human_policy(learner, game):
    losses = learner.step([Examples(game.codes, game.policy)], learning_rate=0.001)
    gradients = learner.model.heads.weight.grad.flatten(1).norm(dim=1)
    assert [*losses] == ["human"]
    assert gradients[HUMAN_POLICY] > gradients[POLICY] == 0


def test_rounding_the_kernels_does_not_shift_the_margin(learner, planes, tmp_path, monkeypatch):
    def margin_error(model):
        exporting.export(model, [planes], tmp_path / "network.onnx")
        exact = model(planes).detach().numpy()
        found = Network(tmp_path / "network.onnx").evaluate(planes.contiguous().numpy())
        return abs((found.reshape(exact.shape) - exact)[:, MARGIN].sum(axis=(1, 2)).mean())

    models = [copy.deepcopy(learner.model) for _ in range(4)]
    for model in models:
        for kernel in model.parameters():
            kernel.data *= 1 + 0.02 * torch.randn_like(kernel)
    corrected = np.mean([*map(margin_error, models)])
    monkeypatch.setattr(exporting, "with_rounded_kernels", lambda model, samples: model)
    assert corrected < np.mean([*map(margin_error, models)]) / 2
