"""Fits the network to batches."""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from kropki.computer.core.features import DOT_BEFORE_LAST, LAST_DOT, OWN_DOT
from kropki.computer.core.structs import Array
from kropki.computer.core.tree import LOGISTIC_SCALE, MIN_VARIANCE
from training import units
from training.examples import Examples
from training.exporting import read_weights
from training.model import Model

LOSS_WEIGHTS = {
    "policy": 1.0,
    "human": 1.0,
    "ownership": 0.1,
    "gains": 0.5,
    "margin": 0.12,
    "value": 0.1,
}
_AVERAGING_STEPS = 200
_WEIGHT_DECAY = 0.03
_RATE_SHARES = (1.0, 0.4)
"""Of Muon and of AdamW, whose steps in the heads shake the sums over the whole board."""
_NO_HISTORY_SHARE = 0.05
"""The last dots are sometimes hidden, since a set-up position has none."""


def planes_of(codes: Array) -> Tensor:
    """Unpacks a batch as `kropki.computer.core.features.unpack_planes` unpacks one position."""
    octets = codes.astype("<i8")[..., None].view(np.uint8)
    flags = np.unpackbits(octets[..., :4], axis=-1, bitorder="little")
    nibbles = np.stack([octets[..., 4:] & 15, octets[..., 4:] >> 4], -1).reshape(*codes.shape, -1)
    planes = np.concatenate([flags, nibbles / np.float32(15)], axis=-1)
    return torch.from_numpy(planes).permute(0, 3, 1, 2)


class Learner:
    def __init__(self, start: Path | None) -> None:
        """`start` is an exported network to go on from, or None for random weights."""
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._uses_bfloat16 = _has_bfloat16(self.device)
        self.samples = 0
        self.model = Model()
        if start:
            self.model.load_state_dict(read_weights(start))
        self.model.to(self.device, memory_format=torch.channels_last)
        self.average = copy.deepcopy(self.model).requires_grad_(False)
        """A moving average of the weights, which plays better than the latest ones."""
        self._means: dict[nn.Conv2d, Tensor] = {}
        self._kernels = [each for each in self.model.blocks.parameters() if each.ndim == 4]
        self._matrices = [_as_matrix(kernel.data) for kernel in self._kernels]
        others = [each for each in self.model.parameters() if each not in set(self._kernels)]
        self._optimizers = (
            torch.optim.Muon(
                self._matrices, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW(others, weight_decay=0, fused=True),
        )

    def review_units(self, batches: Sequence[Tensor]) -> int:
        """Measures the layers' inputs for the next steps, and counts the units recycled."""
        inputs = units.layer_inputs(self.model, batches)
        recycled = units.recycle_dormant([self.model, self.average], inputs)
        self._means = units.mean_inputs(units.layer_inputs(self.model, batches))
        return recycled

    def step(self, batches: Sequence[Examples], learning_rate: float) -> dict[str, float]:
        """Takes one step down the batches' summed gradient, and returns their losses."""
        self.model.zero_grad()
        reported: dict[str, float] = {}
        positions = sum(len(batch.codes) for batch in batches)
        for batch in batches:
            losses = self._losses(batch)
            total = torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
            torch.autograd.backward(total * len(batch.codes) / positions)
            reported |= {name: loss.item() for name, loss in losses.items()}
        units.centre_gradients(self._means)
        nn.utils.clip_grad_norm_(self.model.parameters(), 4.0)
        for matrix, kernel in zip(self._matrices, self._kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = _as_matrix(kernel.grad)
        with units.keeping_means(self._means):
            for optimizer, share in zip(self._optimizers, _RATE_SHARES, strict=True):
                optimizer.param_groups[0]["lr"] = share * learning_rate
                optimizer.step()
        for mean, latest in zip(self.average.parameters(), self.model.parameters(), strict=True):
            mean.lerp_(latest.data, 1 / _AVERAGING_STEPS)
        self.samples += positions
        return reported

    def _losses(self, batch: Examples) -> dict[str, Tensor]:
        planes = planes_of(batch.codes).to(self.device)
        is_hidden = torch.rand(len(planes), device=self.device) < _NO_HISTORY_SHARE
        planes[is_hidden, LAST_DOT : DOT_BEFORE_LAST + 1] = 0
        with torch.autocast(self.device.type, torch.bfloat16, self._uses_bfloat16):
            heads = self.model(planes).flatten(2)
        logits, ownership, gains, variances, human_logits = heads.unbind(1)
        policy, *targets = (
            torch.from_numpy(each).to(self.device).float().reshape(len(planes), -1)
            for each in batch[1:]
            if each is not None
        )
        is_taken = planes[:, OWN_DOT : OWN_DOT + 2].sum(1).flatten(1)
        if not targets:
            return {"human": nn.functional.cross_entropy(human_logits - 30 * is_taken, policy)}
        true_ownership, true_gains, true_gain, final_gain = targets
        gain = gains.sum(1, keepdim=True)
        scale = (MIN_VARIANCE + variances.sum(1, keepdim=True)).sqrt() / LOGISTIC_SCALE
        surprise = (final_gain - gain.detach()) / scale
        return {
            "policy": nn.functional.cross_entropy(logits - 30 * is_taken, policy),
            "ownership": (ownership - true_ownership).square().sum(1).mean(),
            "gains": (gains - true_gains).square().sum(1).mean(),
            "margin": nn.functional.huber_loss(gain, true_gain, delta=2.0),
            # The negative log-likelihood of the outcome under a logistic distribution.
            "value": (surprise + 2 * nn.functional.softplus(-surprise) + scale.log()).mean(),
        }

    def save(self, path: Path) -> None:
        parts = [self.model, self.average, *self._optimizers]
        state = {"samples": self.samples, "parts": [part.state_dict() for part in parts]}
        torch.save(state, path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)

    def load(self, path: Path) -> None:
        state = torch.load(path, map_location=self.device)
        self.samples = state["samples"]
        parts = [self.model, self.average, *self._optimizers]
        for part, saved in zip(parts, state["parts"], strict=True):
            part.load_state_dict(saved)


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware lacks it, PyTorch emulates it, many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "bf16"))


def _as_matrix(kernel: Tensor) -> Tensor:
    """Returns a view of a channels-last kernel with two dimensions, which Muon needs."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
