"""Runs the network. `training.model` says what it is."""

from functools import cache
from pathlib import Path

import onnxruntime

from kropki.computer.core.structs import Array

SHIPPED_NETWORK = Path(__file__).with_name("network.onnx")


class Network:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # It would keep a plan for every size of board that it has seen.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def evaluate(self, planes: Array) -> Array:
        """Returns the planes of the heads, flat, for input of shape (1, planes, y, x)."""
        heads: Array = self._session.run(["heads"], {"planes": planes})[0]
        return heads.ravel()


@cache
def shipped_network() -> Network:
    return Network(SHIPPED_NETWORK)
