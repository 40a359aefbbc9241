"""The positions of a game that a review looks at."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from kropki import Point
from kropki.position import Position, Turn
from kropki.tree import Tree

MAX_STAGES = 3000
"""Enough to fill the largest board. Only set-up steps can make a record longer."""


class Stage(NamedTuple):
    """A position of the main line that gets an estimate."""

    step: int
    depth: int
    """How many steps of the main line lead to it."""
    turn: Turn | None = None
    """The move or STOP that was played from it, if any."""
    number: int = 0
    """That turn's number."""


def stages_of(tree: Tree) -> list[Stage]:
    """The position before each turn of the main line, and after each unbroken run of turns."""
    stages: list[Stage] = []
    line, played = tree.main_line(), 0
    for depth, index in enumerate(line):
        step = tree.steps[index]
        if step.turn:
            played += 1
            stages.append(Stage(step.parent, depth - 1, step.turn, played))
        elif step.set_up and stages and stages[-1].turn:
            stages.append(Stage(step.parent, depth - 1))
    if not stages or stages[-1].turn:
        stages.append(Stage(line[-1], len(line) - 1))
    return stages[:MAX_STAGES]


def positions_at(tree: Tree, stages: Iterable[Stage]) -> Iterator[tuple[Position, list[Point]]]:
    """Yields the position and the recent dots of each stage. They must be in the order of play."""
    line = [tree.steps[index] for index in tree.main_line()]
    position, depth = tree.opening, 0
    # A record may play on past its instant win.
    if all(abs(step.score.lead) < tree.options.instant_win for step in line[:-1]):
        position = replace(position, options=tree.options)
    for stage in stages:
        for step in line[depth + 1 : stage.depth + 1]:
            position = position.after(step.change) if step.change else position
        depth = stage.depth
        yield position, tree.recent_dots(stage.step)
