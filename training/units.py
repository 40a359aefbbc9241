"""Keeps the model's hidden units learning.

Inputs after a ReLU are all positive, so a step of the weights shifts a unit at every point at once.
With no normalisation, that can switch whole blocks off for good.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from training.model import Model

MIN_ACTIVE_SHARE = 0.0005
"""A unit that fires at a smaller share of the points is dormant."""


def layer_inputs(model: Model, batches: Sequence[Tensor]) -> dict[nn.Conv2d, Tensor]:
    """Returns each convolution's input, with a row for each channel and a column for each point."""
    seen = {layer: list[Tensor]() for layer in model.modules() if isinstance(layer, nn.Conv2d)}
    hooks = [
        layer.register_forward_pre_hook(lambda each, inputs: seen[each].append(inputs[0]))
        for layer in seen
    ]
    with torch.no_grad():
        for planes in batches:
            model(planes.to(model.stem.weight.device))
    for hook in hooks:
        hook.remove()
    return {
        layer: torch.cat([each.transpose(0, 1).flatten(1) for each in inputs], dim=1)
        for layer, inputs in seen.items()
    }


def mean_inputs(inputs: dict[nn.Conv2d, Tensor]) -> dict[nn.Conv2d, Tensor]:
    """Returns each layer's mean input, shaped to multiply its kernel."""
    return {layer: rows.mean(dim=1).view(1, -1, 1, 1) for layer, rows in inputs.items()}


def bias_of(layer: nn.Conv2d) -> Tensor:
    assert layer.bias is not None
    return layer.bias


@contextmanager
def keeping_means(means: dict[nn.Conv2d, Tensor]) -> Iterator[None]:
    """Moves the biases, so that what is done to the kernels leaves each unit's mean as it was."""
    before = {layer: layer.weight.data.clone() for layer in means}
    yield
    for layer, mean in means.items():
        bias_of(layer).data -= ((layer.weight.data - before[layer]) * mean).sum(dim=(1, 2, 3))


def centre_gradients(means: dict[nn.Conv2d, Tensor]) -> None:
    """Makes the gradients those of inputs with no mean, for a step within `keeping_means`."""
    for layer, mean in means.items():
        kernel_gradient, bias_gradient = layer.weight.grad, bias_of(layer).grad
        assert kernel_gradient is not None
        assert bias_gradient is not None
        kernel_gradient -= bias_gradient.view(-1, 1, 1, 1) * mean


def recycle_dormant(models: Sequence[Model], inputs: dict[nn.Conv2d, Tensor]) -> int:
    """Gives dormant units random inputs and no outputs (Sokar et al. 2023), and counts them.

    `inputs` are of the first model. The others, such as its average, get the same new units.
    """
    count, means = 0, mean_inputs(inputs)
    for pairs in zip(*(model.hidden_layers() for model in models), strict=True):
        layer, reader = pairs[0]
        is_dormant = (inputs[reader] > 0).float().mean(dim=1) < MIN_ACTIVE_SHARE
        kernels = nn.init.kaiming_normal_(torch.empty_like(layer.weight))[is_dormant]
        biases = -(kernels * means[layer]).sum(dim=(1, 2, 3))
        for layer, reader in pairs:
            layer.weight.data[is_dormant], bias_of(layer).data[is_dormant] = kernels, biases
            reader.weight.data[:, is_dormant] = 0
        count += int(is_dormant.sum())
    return count
