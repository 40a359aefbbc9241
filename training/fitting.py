"""Fitting both sets of weights to lessons, by gradient descent on the cross-entropy."""

from collections.abc import Sequence

import numba
import numpy as np

from kropki.computer.core.features import FEATURES, IDLE_FEATURES
from kropki.computer.core.network import HIDDEN, INPUTS, LOOKS, ROWS, STARTS, WINDOW
from kropki.computer.core.structs import Array
from kropki.computer.weights import Weights
from training.lessons import Lesson

_BATCH = 32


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


def _symmetries() -> Array:
    """For each way to turn and flip the board, the row that each row becomes."""
    tables = np.tile(np.arange(ROWS), (8, 1))
    for way, table in enumerate(tables):
        for place, (x, y) in enumerate(WINDOW):
            flipped = (-x if way & 1 else x, -y if way & 2 else y)
            image = WINDOW.index(flipped[::-1] if way & 4 else flipped)
            table[STARTS[place] : STARTS[place + 1]] = STARTS[image] + np.arange(LOOKS)
            for dot in STARTS[len(WINDOW) : len(WINDOW) + 2]:
                table[dot + place] = dot + image
    return tables


@numba.njit(fastmath=True)
def _errors(logits: Array, lesson: Lesson) -> tuple[Array, float]:
    """The loss's gradient for each logit, and the loss."""
    belief = np.exp(logits - logits.max()) * lesson.stands_for
    belief /= belief.sum()
    return belief - lesson.target, -(lesson.target * np.log(belief + 1e-9)).sum()


@numba.njit(fastmath=True)
def _study_policy(lesson: Lesson, weights: Array, gradient: Array) -> float:
    features = lesson.inputs[:, INPUTS:]
    logits = np.zeros(len(features), np.float32)
    for move, row in enumerate(features):
        for feature in row:
            logits[move] += weights[feature]
    errors, loss = _errors(logits, lesson)
    for move, row in enumerate(features):
        for feature in row:
            gradient[feature] += errors[move]
    return loss


@numba.njit(fastmath=True)
def _study_network(
    lesson: Lesson, turned: Array, weights: tuple[Array, ...], gradients: tuple[Array, ...]
) -> float:
    (rows, output, direct), (rows_gradient, output_gradient, direct_gradient) = weights, gradients
    hidden = np.zeros((len(lesson.inputs), HIDDEN), np.float32)
    logits = np.zeros(len(lesson.inputs), np.float32)
    for move, inputs in enumerate(lesson.inputs):
        for index in range(INPUTS):
            row = turned[inputs[index]]
            for unit in range(HIDDEN):
                hidden[move, unit] += rows[row, unit]
        for unit in range(HIDDEN):
            logits[move] += max(hidden[move, unit], 0) * output[unit]
        for feature in inputs[INPUTS:]:
            logits[move] += direct[feature]
    errors, loss = _errors(logits, lesson)
    back = np.zeros(HIDDEN, np.float32)
    for move, inputs in enumerate(lesson.inputs):
        for unit in range(HIDDEN):
            output_gradient[unit] += errors[move] * max(hidden[move, unit], 0)
            back[unit] = errors[move] * output[unit] * (hidden[move, unit] > 0)
        for index in range(INPUTS):
            row = turned[inputs[index]]
            for unit in range(HIDDEN):
                rows_gradient[row, unit] += back[unit]
        for feature in inputs[INPUTS:]:
            direct_gradient[feature] += errors[move]
    return loss


def fit(
    lessons: Sequence[Lesson],
    checks: Sequence[Lesson],
    epochs: int,
    random: np.random.Generator,
    D=(0.01, 0.15, 0.01, 0.3),
    rate0=0.008,
) -> Weights:
    """Learns from `lessons`, and prints the losses on `checks`."""
    policy = Adam(np.zeros(FEATURES), decay=D[0])
    network = (
        Adam(random.normal(0, 0.05, (ROWS, HIDDEN)), decay=D[1]),
        Adam(random.normal(0, 0.3, HIDDEN), decay=D[2]),
        Adam(np.zeros(FEATURES), decay=D[3]),
    )
    values = tuple(part.value for part in network)
    gradients = tuple(part.gradient for part in network)
    symmetries = _symmetries()

    def study(lesson: Lesson, way: int) -> tuple[float, float]:
        return (
            _study_policy(lesson, policy.value, policy.gradient),
            _study_network(lesson, symmetries[way], values, gradients),
        )

    order = np.concatenate([random.permutation(len(lessons)) for _ in range(epochs)])
    for step, at in enumerate(order, 1):
        study(lessons[at], int(random.integers(8)))
        if step % _BATCH == 0:
            rate = rate0 * (1 - step / len(order))
            policy.step(4 * rate)
            for part in network:
                part.step(rate)
    losses = np.mean([study(check, 0) for check in checks], axis=0)
    print(f"{len(lessons)} lessons. Loss of the playouts {losses[0]:.3f}, network {losses[1]:.3f}.")

    weights = Weights.blank()
    weights.policy.odds[:] = np.exp(policy.value)
    weights.policy.odds[IDLE_FEATURES] = 0
    weights.network.rows[:], weights.network.output[:], weights.network.direct[:] = values
    return weights
