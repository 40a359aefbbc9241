"""Converts between the model and the file that `kropki.computer.network` runs.

The file computes in 8-bit integers, which is over twice as fast on a processor with VNNI.
"""

import copy
import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import Tensor

from kropki.computer.core.structs import Array
from training import units
from training.model import Model

_MAX_WEIGHT = 64
"""The largest integer in a kernel, with the quantiser's `reduce_range`."""

# The quantiser advises a step that folds normalisation layers, and the model has none.
logging.getLogger().addFilter(lambda record: "pre-processing" not in record.getMessage())


class _Samples(CalibrationDataReader):
    def __init__(self, batches: Sequence[Tensor]) -> None:
        self._feeds = ({"planes": batch.contiguous().numpy()} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def with_rounded_kernels(model: Model, samples: Sequence[Tensor]) -> Model:
    """Returns a copy with the kernels that the file can hold, and biases that make up for that.

    Otherwise the same error at every point adds up to dots in the margin (Nagel et al. 2019).
    """
    model = copy.deepcopy(model)
    means = units.mean_inputs(units.layer_inputs(model, samples))
    del means[model.heads]
    with units.keeping_means(means):
        for layer in means:
            kernel = layer.weight.data
            step = kernel.abs().amax(dim=(1, 2, 3), keepdim=True).clamp(min=1e-12) / _MAX_WEIGHT
            kernel.copy_((kernel / step).round() * step)
    return model


def export(model: Model, samples: Sequence[Tensor], path: Path) -> None:
    """Writes the file, with each layer's range taken from `samples`. No reader sees half of it."""
    axes = {0: "batch", 2: "height", 3: "width"}
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            torch.onnx.export(
                with_rounded_kernels(model, samples),
                (samples[0][:1].to(model.stem.weight.device),),
                exact,
                input_names=["planes"],
                output_names=["heads"],
                dynamic_axes={"planes": axes, "heads": axes},
                opset_version=18,
                dynamo=False,
            )
        quantize_static(
            exact,
            quantised,
            _Samples(samples),
            quant_format=QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Add", "Relu"],
            nodes_to_exclude=["/heads/Conv"],
            per_channel=True,
            # Without VNNI, products of full 8-bit weights can overflow.
            reduce_range=True,
            activation_type=QuantType.QUInt8,
        )
        quantised.replace(path)


def read_weights(path: Path) -> dict[str, Tensor]:
    """Returns the model's state from an exported file, as exactly as its integers allow."""
    graph = onnx.load(path).graph
    stored = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer
    }
    for node in graph.node:
        if node.op_type == "QLinearConv":
            _, input_scale, _, kernel, kernel_scale, _, _, _, bias = node.input
            scale = stored[kernel_scale]
            stored[kernel.removesuffix("_quantized")] = stored[kernel] * scale.view(-1, 1, 1, 1)
            stored[bias.removesuffix("_quantized")] = stored[bias] * scale * stored[input_scale]
    return {name: stored[name] for name in Model().state_dict()}
