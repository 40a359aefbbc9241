"""The Adam optimiser (Kingma and Ba 2015), with decoupled weight decay and no bias correction."""

import numpy as np

from kropki.computer.core.structs import Array


class Adam:
    """An array of parameters, with its gradient and the gradient's running moments."""

    def __init__(self, start: Array, weight_decay: float) -> None:
        self.value = start.astype(np.float32)
        self.gradient, self._first_moment, self._second_moment = np.zeros(
            (3, *start.shape), np.float32
        )
        self._weight_decay = weight_decay

    def step(self, learning_rate: float) -> None:
        """Updates the parameters by the accumulated gradient, and clears it."""
        self._first_moment += 0.1 * (self.gradient - self._first_moment)
        self._second_moment += 0.01 * (self.gradient**2 - self._second_moment)
        # The large constant keeps a rare feature from taking full steps on little evidence.
        self.value -= learning_rate * (
            self._first_moment / (np.sqrt(self._second_moment) + 0.03)
            + self._weight_decay * self.value
        )
        # Not zero, which the averages would approach through slow subnormal numbers.
        self.gradient[:] = 1e-12
