"""The learned weights. `python -m training` makes them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kropki.computer.core.features import PlayoutPolicy
from kropki.computer.core.network import Network
from kropki.computer.core.patterns import contact_table, pattern_table
from kropki.computer.core.structs import Array

DEFAULT_WEIGHTS_PATH = Path(__file__).with_name("weights.npz")


class Weights(NamedTuple):
    policy: PlayoutPolicy
    network: Network

    @classmethod
    def blank(cls) -> "Weights":
        """Returns untrained weights, which rate all moves equally."""
        policy = PlayoutPolicy.zeroed()
        policy.patterns[:], policy.contacts[:] = pattern_table(), contact_table()
        policy.odds[:] = 1
        return cls(policy, Network.zeroed())

    def save(self, path: Path) -> None:
        odds, rows, output, direct = self._arrays().values()
        np.savez_compressed(path, odds=odds, rows=rows, output=output, direct=direct)

    def _arrays(self) -> dict[str, Array]:
        """Maps each name in the weights file to the array that it is loaded into."""
        policy, network = self
        return {
            "odds": policy.odds,
            "rows": network.rows,
            "output": network.output,
            "direct": network.direct,
        }


@cache
def load_weights(path: Path = DEFAULT_WEIGHTS_PATH) -> Weights:
    weights = Weights.blank()
    with np.load(path) as stored:
        for name, array in weights._arrays().items():
            array[:] = stored[name]
    return weights
