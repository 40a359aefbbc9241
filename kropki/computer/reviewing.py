"""Judges the positions and the turns of a game that has been played.

Budgets are in evaluations of the network and the seed is fixed, so a result does not depend on the
machine's load. Numba is loaded only by the first search, so a web process may import these types.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kropki.colours import BLUE, Colour
from kropki.computer.thought import LEVELS, Thought
from kropki.grid import Point
from kropki.position import Move, Position, Turn
from kropki.scoring import totals_at

MIN_MISTAKE_DOTS = 1.0
MIN_MISTAKE_WIN_CHANCE = 0.15
DOTS_WORTH_A_GAME = 25
"""Weighs dots against win chance, so that a game that is already decided still has mistakes."""
MAX_LINE_LENGTH = 8


class Estimate(NamedTuple):
    """Blue's prospects with best play, komi included."""

    lead: float
    win_chance: float

    @classmethod
    def of(cls, thought: Thought, mover: Colour) -> Estimate:
        return cls(thought.lead, thought.win_chance).seen_by(mover)

    def seen_by(self, colour: Colour) -> Estimate:
        """Turns Blue's figures into those of `colour`, or back."""
        return self if colour is BLUE else Estimate(-self.lead, 1 - self.win_chance)


class Loss(NamedTuple):
    """What a player gave up by one turn. Either part may be negative."""

    dots: float
    win_chance: float

    @classmethod
    def between(cls, better: Estimate, worse: Estimate, colour: Colour) -> Loss:
        better, worse = better.seen_by(colour), worse.seen_by(colour)
        return cls(better.lead - worse.lead, better.win_chance - worse.win_chance)

    @property
    def severity(self) -> float:
        return self.win_chance + self.dots / DOTS_WORTH_A_GAME

    @property
    def is_mistake(self) -> bool:
        """Dots that were given up for a safer win are no mistake."""
        costs_dots = min(self.dots, self.severity * DOTS_WORTH_A_GAME) >= MIN_MISTAKE_DOTS
        return costs_dots or self.win_chance >= MIN_MISTAKE_WIN_CHANCE


class Analysis(NamedTuple):
    estimate: Estimate
    line: tuple[Turn, ...]
    """The best turn and those expected to follow it. Empty if the game is over."""


class Comparison(NamedTuple):
    """A turn that was played, beside the best one."""

    played: Estimate
    best: Estimate
    better: Turn | None
    """None after a STOP on the opponent's turn, to which the only alternative is to wait."""
    continuation: tuple[Turn, ...]
    """What is expected after `better`."""


@dataclass(frozen=True)
class Reviewer:
    playouts: int
    """The budget of each search."""
    komi: float = 0.0

    def analyse(self, position: Position, recent: Sequence[Point]) -> Analysis:
        if position.result:
            blue, red = totals_at(position, self.komi)
            return Analysis(Estimate(blue - red, 0.5 if blue == red else float(blue > red)), ())
        from kropki.computer.player import think

        thought = think(
            position,
            recent,
            level=LEVELS[-1],
            seconds=math.inf,
            seed=0,
            playouts=self.playouts,
            komi=self.komi,
        )
        best = thought.candidates[0]
        line = (
            (position.judge_stop(position.to_move),) if thought.stops else (best.move, *best.line)
        )
        return Analysis(Estimate.of(thought, position.to_move), line[:MAX_LINE_LENGTH])

    def analyse_after(self, turn: Turn, position: Position, recent: Sequence[Point]) -> Analysis:
        dots = [*recent, turn.dot] if isinstance(turn, Move) else recent
        return self.analyse(position.after(turn), dots)

    def compare(self, played: Turn, position: Position, recent: Sequence[Point]) -> Comparison:
        """Takes up to three searches, in a position that has no result.

        A search flatters the side to move, so both turns are judged from the position after them.
        """
        before = self.analyse(position, recent)
        better = before.line[0] if played.colour is position.to_move else None
        if better == played:
            return Comparison(before.estimate, before.estimate, better, before.line[1:])
        best = self.analyse_after(better, position, recent) if better else before
        after = self.analyse_after(played, position, recent)
        return Comparison(after.estimate, best.estimate, better, best.line[: MAX_LINE_LENGTH - 1])
