"""From a record to its whole tree, with every variation replayed."""

from dataclasses import replace
from typing import NamedTuple

from kropki.colours import ByColour
from kropki.options import Variant
from kropki.position import Position
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf import facts, properties
from kropki.sgf.errors import BadRecord
from kropki.sgf.grammar import MOST_NODES, Node
from kropki.sgf.record import Record, judge
from kropki.tree import ROOT, Tree
from kropki.variants.count import count


class _Reached(NamedTuple):
    step: int
    position: Position
    moves: int
    left: ByColour[int | None]


def tree_of(record: Record) -> Tree:
    """Raises `BadRecord` for a variation that cannot be played."""
    return _TreeReader(record).read()


class _TreeReader:
    def __init__(self, record: Record) -> None:
        self._record = record
        handicap = properties.handicap(record.root)
        options = replace(record.opening.options, handicap=handicap, instant_win=record.instant_win)
        self._tree = Tree.starting(options, record.set_up, record.opening.to_move)
        self._tree.facts = facts.facts_in(record.root)
        self._control = facts.time_control(self._tree.facts)
        self._delay = facts.delay_in_clocks(self._tree.facts)
        self._comments: dict[int, list[str]] = {}

    def read(self) -> Tree:
        root, main = self._record.root, self._control.main if self._control else None
        laying_out = set(properties.set_up_nodes(root))
        waiting = [(root, _Reached(ROOT, self._record.opening, 0, ByColour(main, main)), False)]
        while waiting:
            node, reached, is_branch = waiting.pop()
            if node not in laying_out:
                properties.check_no_set_up(node)
            reached = self._take(node, reached, is_branch)
            waiting += [(child, reached, len(node.children) > 1) for child in node.children[::-1]]
        for index, parts in self._comments.items():
            self._tree.amend(index, comment="\n".join(parts))
        return self._tree

    def _take(self, node: Node, reached: _Reached, is_branch: bool) -> _Reached:
        moves = properties.written_moves(node)
        for written in moves:
            reached = self._play(written, node, reached)
        if is_branch and not moves:
            # Dropping this step could make the next branch the game.
            reached = reached._replace(step=self._tree.add(reached.step, None, reached.position))
        if comments := [text for text in node.properties.get("C", []) if text]:
            self._comments.setdefault(reached.step, []).extend(comments)
        is_marked = "TB" in node.properties or "TW" in node.properties
        if is_marked and self._tree.options.variant is Variant.TERRITORY:
            pools = count(reached.position.board, reached.position.to_move).pools
            self._tree.amend(reached.step, pools=pools)
        return reached

    def _play(self, written: properties.WrittenMove, node: Node, before: _Reached) -> _Reached:
        if len(self._tree.steps) >= MOST_NODES:
            limit = gettext_noop("A game may have at most %(moves)d moves in all its variations.")
            raise BadRecord(Sentence(limit, moves=MOST_NODES), node.place)
        move = judge(before.position, written, node, before.moves + 1)
        position = before.position.after(move)
        step = self._tree.add(before.step, move, position)
        left = facts.milliseconds(node.value(f"{properties.LETTERS.of(move.colour)}L"))
        if left is not None:
            left -= self._delay
            had = before.left.of(move.colour)
            increment = self._control.increment if self._control else 0
            spent = None if had is None else max(0, had + increment - left)
            self._tree.amend(step, left=left, spent=spent)
        return _Reached(step, position, before.moves + 1, before.left.having(move.colour, left))
