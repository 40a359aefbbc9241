"""Fitting both sets of weights to lessons, by gradient descent on the cross-entropy."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from kropki.computer.core.features import FEATURES, IDLE_FEATURES, Policy
from kropki.computer.core.network import HIDDEN, INPUTS, LOOKS, ROWS, STARTS, WINDOW, Network
from kropki.computer.core.structs import Array
from training.adam import Adam
from training.jit import jit
from training.lessons import Lesson

_BATCH = 32
_RATE = 0.008
_DECAY = 0.08
_POLICY_EPOCHS = 6
_NETWORK_EPOCHS = 16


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


@jit
def _errors(logits: Array, lesson: Lesson) -> tuple[Array, float]:
    """The loss's gradient for each logit, and the loss."""
    belief = np.exp(logits - logits.max()) * lesson.stands_for
    belief /= belief.sum()
    return belief - lesson.target, -(lesson.target * np.log(belief + 1e-9)).sum()


@jit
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


@jit
def _forward(lesson: Lesson, turned: Array, weights: tuple[Array, ...]) -> tuple[Array, Array]:
    """The hidden layer and the logit of each move, as `appeal` finds them."""
    rows, output, direct = weights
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
    return hidden, logits


@jit
def _study_network(
    lesson: Lesson, turned: Array, weights: tuple[Array, ...], gradients: tuple[Array, ...]
) -> float:
    output, (rows_gradient, output_gradient, direct_gradient) = weights[1], gradients
    hidden, logits = _forward(lesson, turned, weights)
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


def _batches(
    lessons: Sequence[Lesson], epochs: int, random: np.random.Generator
) -> Iterator[tuple[list[Lesson], float]]:
    """Each with a learning rate, which falls to nothing."""
    order = np.concatenate([random.permutation(len(lessons)) for _ in range(epochs)])
    for start in range(0, len(order), _BATCH):
        yield (
            [lessons[at] for at in order[start : start + _BATCH]],
            _RATE * (1 - start / len(order)),
        )


def fit_policy(policy: Policy, lessons: Sequence[Lesson], random: np.random.Generator) -> float:
    """Learns from scratch, and returns the mean loss."""
    weights = Adam(np.zeros(FEATURES), decay=0.01)
    for batch, rate in _batches(lessons, _POLICY_EPOCHS, random):
        for lesson in batch:
            _study_policy(lesson, weights.value, weights.gradient)
        weights.step(4 * rate)
    policy.odds[:] = np.exp(weights.value)
    policy.odds[IDLE_FEATURES] = 0
    return fmean(_study_policy(lesson, weights.value, weights.gradient) for lesson in lessons)


def fit_network(network: Network, lessons: Sequence[Lesson], random: np.random.Generator) -> float:
    """Learns from scratch, and returns the mean loss."""
    parts = (
        Adam(random.normal(0, 0.05, (ROWS, HIDDEN)), decay=_DECAY),
        Adam(random.normal(0, 0.3, HIDDEN), decay=0.01),
        Adam(np.zeros(FEATURES), decay=3 * _DECAY),
    )
    values, gradients = zip(*((part.value, part.gradient) for part in parts), strict=True)
    symmetries = _symmetries()
    for batch, rate in _batches(lessons, _NETWORK_EPOCHS, random):
        for lesson in batch:
            _study_network(lesson, symmetries[random.integers(8)], values, gradients)
        for part in parts:
            part.step(rate)
    network.rows[:], network.output[:], network.direct[:] = values
    return fmean(_study_network(lesson, symmetries[0], values, gradients) for lesson in lessons)
