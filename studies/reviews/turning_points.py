"""Chooses which turns to examine closely, and which of those to remark on."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from kropki import Colour
from kropki.computer.reviewing import Comparison, Estimate, Loss
from kropki.notation import write_point
from kropki.position import Move, Stop, Turn
from kropki.serial import turn_json
from kropki.tree import Tree
from studies.models import StoredEstimate
from studies.reviews.stages import Stage
from studies.wire import Mistake

T = TypeVar("T")

EXAMINED_FOR_EACH_SIDE = 8
MISTAKES_FOR_EACH_SIDE = 4


def name_of(turn: Turn) -> str:
    return write_point(turn.dot) if isinstance(turn, Move) else "stop"


def suspects(
    tree: Tree, stages: Sequence[Stage], estimates: Sequence[StoredEstimate]
) -> list[tuple[Stage, Turn]]:
    """Returns the turns after which their player's prospects fell most in the scan."""
    drops = []
    for stage, (before, after) in zip(stages, pairwise(estimates), strict=False):
        turn, best = stage.turn, before[2]
        # A record may give one side two moves in a row, and the scan searched for the other.
        if turn and (isinstance(turn, Stop) or turn.colour is tree.steps[stage.step].to_move):
            loss = Loss.between(Estimate(*before[:2]), Estimate(*after[:2]), turn.colour)
            drops.append((loss.severity, stage, turn, best))
    drops.sort(key=lambda drop: drop[0], reverse=True)
    worst = _first_of_each_side(
        drops, lambda drop: (drop[2].colour, drop[3]), EXAMINED_FOR_EACH_SIDE
    )
    return [(stage, turn) for _, stage, turn, _ in worst]


def mistake_in(comparison: Comparison, number: int, colour: Colour) -> Mistake | None:
    played, best, better, continuation = comparison
    loss = Loss.between(best, played, colour)
    if not loss.is_mistake:
        return None
    return {
        "move": number,
        "colour": colour,
        "loss": max(0, round(loss.dots)),
        "severity": round(loss.severity, 3),
        "win_chances": [round(each.seen_by(colour).win_chance, 2) for each in (best, played)],
        "better": name_of(better) if better else None,
        "line": [turn_json(turn) for turn in (better, *continuation) if turn],
    }


def largest(mistakes: Iterable[Mistake]) -> list[Mistake]:
    """Returns each side's worst mistakes, in the order of play."""
    ranked = sorted(mistakes, key=lambda mistake: mistake["severity"], reverse=True)
    worst = _first_of_each_side(
        ranked, lambda mistake: (mistake["colour"], mistake["better"]), MISTAKES_FOR_EACH_SIDE
    )
    return sorted(worst, key=lambda mistake: mistake["move"])


def _first_of_each_side(
    ranked: Iterable[T], side_and_better: Callable[[T], tuple[str, str | None]], count: int
) -> list[T]:
    """A point that a player overlooked turn after turn is one lesson, and so counts once."""
    chosen: dict[tuple[str, str | None], T] = {}
    for each in ranked:
        key = side_and_better(each)
        if sum(side == key[0] for side, _ in chosen) < count:
            chosen.setdefault(key, each)
    return list(chosen.values())
