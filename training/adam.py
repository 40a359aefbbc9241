"""The Adam optimiser, with weight decay."""

import numpy as np

from kropki.computer.core.structs import Array


class Adam:
    """An array of parameters, with its gradient and the optimiser's memory."""

    def __init__(self, start: Array, decay: float) -> None:
        self.value = start.astype(np.float32)
        self.gradient, self._mean, self._square = np.zeros((3, *start.shape), np.float32)
        self._decay = decay

    def step(self, rate: float) -> None:
        self._mean += 0.1 * (self.gradient - self._mean)
        self._square += 0.01 * (self.gradient**2 - self._square)
        # The large constant keeps a rare feature from taking full steps on little evidence.
        self.value -= rate * (
            self._mean / (np.sqrt(self._square) + 0.03) + self._decay * self.value
        )
        # Not zero, which the averages would approach through slow subnormal numbers.
        self.gradient[:] = 1e-12
