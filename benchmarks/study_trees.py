"""Studies of any size on 39x32, which grow from a real game as an analysis does."""

from random import Random
from typing import Any
from uuid import uuid4

from benchmarks.common import real_records
from kropki.position import Move, Position
from kropki.tree import ROOT, Step, Tree
from kropki.tree_json import step_json
from kropki.variants.hints import every_closable_dot

_SHORT_VARIATION, _DEEP_VARIATION = (2, 20), (100, 300)
_DEEP_SHARE, _COMMENTED_SHARE = 0.02, 0.05


class Analysis:
    """The longest real game, or as much as fits, and variations near the latest dots."""

    def __init__(self, steps: int) -> None:
        records = (each for each in real_records().values() if each.opening.options.width == 39)
        record = max(records, key=lambda each: len(each.moves))
        self.random = Random(steps)
        self.tree = Tree.starting(record.opening.options, record.set_up, record.opening.to_move)
        self.positions, self.depths = [self.tree.opening], [0]
        self.end = ROOT
        for move in record.moves[: steps - 1]:
            self.end = self._add(self.end, move)
        while len(self.positions) < steps:
            is_deep = self.random.random() < _DEEP_SHARE
            length = self.random.randint(*(_DEEP_VARIATION if is_deep else _SHORT_VARIATION))
            node = self.random_node()
            for _ in range(min(length, steps - len(self.positions))):
                if self.positions[node].board.free.bit_count() < 50:
                    break
                node = self._add(node, self.move_after(node))

    @property
    def deepest(self) -> int:
        return self.depths.index(max(self.depths))

    def random_node(self) -> int:
        return self.random.randrange(len(self.positions))

    def move_after(self, node: int) -> Move:
        position, turn = self.positions[node], self.tree.steps[node].turn
        board, grid, colour = position.board, position.board.grid, position.to_move
        near = grid.around(grid.around(grid.bit(turn.dot))) if isinstance(turn, Move) else 0
        dot = self.random.choice(grid.points(near & board.free or board.free))
        return position.judge_move(colour, dot, enclose=every_closable_dot(board, colour, dot))

    def addition(self, node: int) -> dict[str, Any]:
        """The fields of an operation that adds a move after a node, as a page sends them."""
        move = self.move_after(node)
        step = step_json(Step.to(self.positions[node].after(move), -1, move))
        return {"type": "add", "node": str(node), "steps": [{**step, "key": uuid4().hex[:20]}]}

    def _add(self, parent: int, move: Move) -> int:
        reached: Position = self.positions[parent].after(move)
        self.positions.append(reached)
        self.depths.append(self.depths[parent] + 1)
        node = self.tree.add(parent, move, reached)
        if self.random.random() < _COMMENTED_SHARE:
            self.tree.amend(node, comment="The other side is stronger here, so play away. " * 3)
        return node
