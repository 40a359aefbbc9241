"""Fits the playout policy and the network to examples, by gradient descent on the cross-entropy."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from kropki.computer.core.features import IDLE_FEATURES, NUM_FEATURES, PlayoutPolicy
from kropki.computer.core.network import (
    HIDDEN_UNITS,
    INPUT_OFFSETS,
    NUM_INPUTS,
    NUM_POINT_CLASSES,
    NUM_ROWS,
    WINDOW,
    Network,
)
from kropki.computer.core.structs import Array
from training.adam import Adam
from training.examples import Example
from training.jit import jit

_BATCH_SIZE = 32
_LEARNING_RATE = 0.008
_WEIGHT_DECAY = 0.08
_POLICY_EPOCHS = 6
_NETWORK_EPOCHS = 16


def _symmetries() -> Array:
    """Returns a table for each of the board's eight symmetries, from a network row to its image."""
    tables = np.tile(np.arange(NUM_ROWS), (8, 1))
    for symmetry, table in enumerate(tables):
        for place, (x, y) in enumerate(WINDOW):
            flipped = (-x if symmetry & 1 else x, -y if symmetry & 2 else y)
            image = WINDOW.index(flipped[::-1] if symmetry & 4 else flipped)
            table[INPUT_OFFSETS[place] : INPUT_OFFSETS[place + 1]] = INPUT_OFFSETS[
                image
            ] + np.arange(NUM_POINT_CLASSES)
            for dot in INPUT_OFFSETS[len(WINDOW) : len(WINDOW) + 2]:
                table[dot + place] = dot + image
    return tables


@jit
def _cross_entropy(logits: Array, example: Example) -> tuple[Array, float]:
    """Returns the gradient of an example's loss for each logit, and the loss."""
    probabilities = np.exp(logits - logits.max()) * example.sample_weight
    probabilities /= probabilities.sum()
    return probabilities - example.target, -(example.target * np.log(probabilities + 1e-9)).sum()


@jit
def _backward_policy(example: Example, weights: Array, gradient: Array) -> float:
    """Adds an example's gradient for the playout policy to `gradient`, and returns its loss."""
    features = example.inputs[:, NUM_INPUTS:]
    logits = np.zeros(len(features), np.float32)
    for move, row in enumerate(features):
        for feature in row:
            logits[move] += weights[feature]
    logit_gradients, loss = _cross_entropy(logits, example)
    for move, row in enumerate(features):
        for feature in row:
            gradient[feature] += logit_gradients[move]
    return loss


@jit
def _forward(example: Example, symmetry: Array, weights: tuple[Array, ...]) -> tuple[Array, Array]:
    """Returns each move's hidden layer and logit, as `policy_logit` computes them."""
    rows, output, direct = weights
    hidden = np.zeros((len(example.inputs), HIDDEN_UNITS), np.float32)
    logits = np.zeros(len(example.inputs), np.float32)
    for move, inputs in enumerate(example.inputs):
        for index in range(NUM_INPUTS):
            row = symmetry[inputs[index]]
            for unit in range(HIDDEN_UNITS):
                hidden[move, unit] += rows[row, unit]
        for unit in range(HIDDEN_UNITS):
            logits[move] += max(hidden[move, unit], 0) * output[unit]
        for feature in inputs[NUM_INPUTS:]:
            logits[move] += direct[feature]
    return hidden, logits


@jit
def _backward_network(
    example: Example, symmetry: Array, weights: tuple[Array, ...], gradients: tuple[Array, ...]
) -> float:
    """Adds an example's gradients for the network to `gradients`, and returns its loss."""
    output, (rows_gradient, output_gradient, direct_gradient) = weights[1], gradients
    hidden, logits = _forward(example, symmetry, weights)
    logit_gradients, loss = _cross_entropy(logits, example)
    hidden_gradient = np.zeros(HIDDEN_UNITS, np.float32)
    for move, inputs in enumerate(example.inputs):
        for unit in range(HIDDEN_UNITS):
            output_gradient[unit] += logit_gradients[move] * max(hidden[move, unit], 0)
            hidden_gradient[unit] = logit_gradients[move] * output[unit] * (hidden[move, unit] > 0)
        for index in range(NUM_INPUTS):
            row = symmetry[inputs[index]]
            for unit in range(HIDDEN_UNITS):
                rows_gradient[row, unit] += hidden_gradient[unit]
        for feature in inputs[NUM_INPUTS:]:
            direct_gradient[feature] += logit_gradients[move]
    return loss


def _batches(
    examples: Sequence[Example], epochs: int, random: np.random.Generator
) -> Iterator[tuple[list[Example], float]]:
    """Yields shuffled batches, each with a learning rate that falls linearly to 0."""
    order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
    for start in range(0, len(order), _BATCH_SIZE):
        yield (
            [examples[at] for at in order[start : start + _BATCH_SIZE]],
            _LEARNING_RATE * (1 - start / len(order)),
        )


def fit_policy(
    policy: PlayoutPolicy, examples: Sequence[Example], random: np.random.Generator
) -> float:
    """Trains the playout policy from scratch, in place, and returns its mean loss."""
    weights = Adam(np.zeros(NUM_FEATURES), weight_decay=0.01)
    for batch, learning_rate in _batches(examples, _POLICY_EPOCHS, random):
        for example in batch:
            _backward_policy(example, weights.value, weights.gradient)
        weights.step(4 * learning_rate)
    policy.odds[:] = np.exp(weights.value)
    policy.odds[IDLE_FEATURES] = 0
    return fmean(_backward_policy(example, weights.value, weights.gradient) for example in examples)


def fit_network(
    network: Network, examples: Sequence[Example], random: np.random.Generator
) -> float:
    """Trains the network from scratch, in place, and returns its mean loss."""
    parts = (
        Adam(random.normal(0, 0.05, (NUM_ROWS, HIDDEN_UNITS)), weight_decay=_WEIGHT_DECAY),
        Adam(random.normal(0, 0.3, HIDDEN_UNITS), weight_decay=0.01),
        Adam(np.zeros(NUM_FEATURES), weight_decay=3 * _WEIGHT_DECAY),
    )
    values, gradients = zip(*((part.value, part.gradient) for part in parts), strict=True)
    symmetries = _symmetries()
    for batch, learning_rate in _batches(examples, _NETWORK_EPOCHS, random):
        for example in batch:
            _backward_network(example, symmetries[random.integers(8)], values, gradients)
        for part in parts:
            part.step(learning_rate)
    network.rows[:], network.output[:], network.direct[:] = values
    return fmean(
        _backward_network(example, symmetries[0], values, gradients) for example in examples
    )
