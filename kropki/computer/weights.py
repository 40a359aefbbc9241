"""The learned weights. `python -m training` makes them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kropki.computer.core.features import Policy
from kropki.computer.core.network import Network
from kropki.computer.core.shapes import number_contacts, number_shapes
from kropki.computer.core.structs import Array

SHIPPED = Path(__file__).with_name("weights.npz")


class Weights(NamedTuple):
    policy: Policy
    network: Network

    @classmethod
    def blank(cls) -> "Weights":
        """Weights that like all moves equally."""
        policy = Policy.zeroed()
        policy.shapes[:], policy.contacts[:] = number_shapes(), number_contacts()
        policy.odds[:] = 1
        return cls(policy, Network.zeroed())

    def save(self, path: Path) -> None:
        odds, rows, output, direct = self._arrays().values()
        np.savez_compressed(path, odds=odds, rows=rows, output=output, direct=direct)

    def _arrays(self) -> dict[str, Array]:
        policy, network = self
        return {
            "odds": policy.odds,
            "rows": network.rows,
            "output": network.output,
            "direct": network.direct,
        }


@cache
def load_weights(path: Path = SHIPPED) -> Weights:
    weights = Weights.blank()
    with np.load(path) as stored:
        for name, array in weights._arrays().items():
            array[:] = stored[name]
    return weights
