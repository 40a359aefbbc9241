"""The reviewers of a game, whose searches run in the computer's pool."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kropki import Point
from kropki.computer.reviewing import Analysis, Reviewer
from kropki.position import Position
from kropki.tree import Tree
from runtime.computer import jobs

SCAN_PLAYOUTS = 100
EXAMINATION_PLAYOUTS = 400
FULL_BUDGET_AREA = 25 * 25
"""A larger board gets fewer playouts in proportion, since each takes that much longer."""
SEARCH_SECONDS = 2
"""What a slow machine may need. The pool takes a child to hang only well after that."""

RunInPool = Callable[[Callable[[float], Analysis], float], Analysis]


@dataclass(frozen=True, kw_only=True)
class PooledReviewer(Reviewer):
    """Makes each search a job of its own.

    On a busy machine a child gets a tenth of a core, and several searches in one job would be taken
    for a hang. Moves in games also get their turn in between.
    """

    run_in_pool: RunInPool

    def analyse(self, position: Position, recent: Sequence[Point]) -> Analysis:
        job = partial(jobs.analyse, Reviewer(self.playouts, self.komi), position, recent)
        return self.run_in_pool(job, SEARCH_SECONDS)


def scanner_for(tree: Tree) -> Reviewer:
    return Reviewer(_budget(tree, SCAN_PLAYOUTS), tree.komi)


def examiner_for(tree: Tree, run_in_pool: RunInPool) -> Reviewer:
    return PooledReviewer(_budget(tree, EXAMINATION_PLAYOUTS), tree.komi, run_in_pool=run_in_pool)


def _budget(tree: Tree, playouts: int) -> int:
    return round(playouts * min(1, FULL_BUDGET_AREA / (tree.options.width * tree.options.height)))
