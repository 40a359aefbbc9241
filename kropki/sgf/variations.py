"""From a game's nodes to its whole tree, with every variation replayed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kropki.clock import TIME_AFTER_STOP_MS
from kropki.colours import ByColour, Colour
from kropki.errors import IllegalMove
from kropki.grid import Grid
from kropki.marks import Mark, check_fits, has_too_many_arrows, normalised
from kropki.notation import read_move
from kropki.options import Variant
from kropki.position import Move, Position, SetUpChange, Stop, Turn
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf import dialects, facts, properties, stops
from kropki.sgf.errors import BadRecord, excerpt
from kropki.sgf.grammar import MAX_NODES, MAX_VALUES, Node
from kropki.tree import ROOT, Tree
from kropki.variants.count import count

_NUMBERED_POINT = re.compile("[0-9]+-[0-9]+")


class _LineState(NamedTuple):
    step: int
    position: Position
    moves: int
    """The dots that this line's moves have placed, with those of a STOP."""
    left: ByColour[int | None]
    had_many_values: bool = False


class TreeReader:
    """Adds a game's nodes to a tree that has its terms, its facts and its root."""

    def __init__(self, root: Node, tree: Tree) -> None:
        self._root, self._tree = root, tree
        self._laying_out = set(properties.opening_nodes(root))
        self._control = facts.time_control(tree.facts)
        self._delay = facts.included_delay_ms(tree.facts)
        self._comments: defaultdict[int, list[str]] = defaultdict(list)
        self._marks: defaultdict[int, list[Mark]] = defaultdict(list)
        self._nodes_to_write = 1
        self._points_listed = 0
        self._is_on_main_line = True
        self.moves: list[Move] = []
        """The main line's moves, with each dot of a STOP as a move."""
        self.final = tree.opening
        self.has_stray_marks = False
        self.has_too_many_arrows = False

    def read(self) -> None:
        """Replays every variation. Raises `BadRecord` if one cannot be played."""
        for _ in self._walk():
            pass
        for index, parts in self._comments.items():
            self._tree.amend(index, comment="\n".join(parts))
        for index, marks in self._marks.items():
            self._tree.amend(index, marks=normalised(marks))
            self.has_too_many_arrows |= has_too_many_arrows(marks)

    def main_line_captures(self) -> bool:
        """Whether the main line captures. It stops at the first capture, where rule sets part."""
        for reached in self._walk():
            if reached.position.board.outermost or not self._is_on_main_line:
                return bool(reached.position.board.outermost)
        return False

    def _walk(self) -> Iterator[_LineState]:
        main = self._control.main if self._control else None
        waiting = [(self._root, _LineState(ROOT, self.final, 0, ByColour(main, main)), False)]
        while waiting:
            node, reached = self._read_node(*waiting.pop())
            waiting += [(child, reached, len(node.children) > 1) for child in node.children[::-1]]
            if self._is_on_main_line:
                self.final, self._is_on_main_line = reached.position, bool(node.children)
            yield reached

    def _read_node(
        self, node: Node, before: _LineState, is_branch: bool
    ) -> tuple[Node, _LineState]:
        """Reads a node, and those that hold the dots of its STOP. Returns the last one read."""
        reached = before
        if node not in self._laying_out and properties.has_set_up(node):
            reached = self._set_up(node, reached)
        reached = self._play_all(node, reached)
        comment = properties.comment_in(node)
        marked = stops.marked_stop(comment)
        if marked and self._could_stop(marked.stopper, node, reached):
            comment = marked.comment_before
        else:
            marked = None
        opens_with_stop = marked and not comment and not properties.has_marks(node)
        if is_branch and reached.step == before.step and not opens_with_stop:
            # Dropping this step could make the next branch the game.
            reached = self._add(node, reached, None)
        self._annotate(node, reached, comment)
        return self._stop_after(node, reached, marked) if marked else (node, reached)

    def _set_up(self, node: Node, before: _LineState) -> _LineState:
        change = properties.set_up_change(node, before.position)
        rings = (realm.ring for realm in change.realms)
        self._count_points(node, sum(map(len, (change.blue, change.red, change.empty, *rings))))
        return self._add(node, before, change)

    def _play_all(self, node: Node, reached: _LineState) -> _LineState:
        written = properties.written_moves(node)
        if len(written) > 1:
            stopper = written[0].colour.opponent
            if self._is_grounding(node, reached, stopper):
                return self._stop(node, reached, stopper, _validate_moves([node], reached))
            reached = reached._replace(had_many_values=True)
        for each in written:
            reached = self._play(each, node, reached)
        return reached

    def _play(self, written: properties.WrittenMove, node: Node, before: _LineState) -> _LineState:
        move = _validate_move(before.position, written, node, before.moves + 1)
        reached = self._add(node, before, move)
        if self._is_on_main_line:
            self.moves.append(move)
        left = facts.milliseconds(node.value(f"{properties.LETTERS.of(move.colour)}L"))
        if left is not None:
            left -= self._delay
            had = before.left.of(move.colour)
            added = self._control.increment if self._control and not before.position.stopped else 0
            spent = None if had is None else max(0, had + added - left)
            self._tree.amend(reached.step, left=left, spent=spent)
        return reached._replace(moves=before.moves + 1, left=before.left.having(move.colour, left))

    @cached_property
    def _later_movers(self) -> dict[Node, set[Colour]]:
        return stops.later_movers(self._root)

    def _could_stop(self, stopper: Colour, node: Node, reached: _LineState) -> bool:
        position = reached.position
        return (
            position.options.variant is Variant.NO_TERRITORY
            and not (position.stopped or position.result)
            and stopper not in self._later_movers[node]
        )

    def _is_grounding(self, node: Node, reached: _LineState, stopper: Colour) -> bool:
        """Whether a node with many moves is playdots' STOP: one colour's, the last, and unique."""
        return (
            not reached.had_many_values
            and all(move.colour is not stopper for move in properties.written_moves(node))
            and self._could_stop(stopper, node, reached)
            and not self._later_movers[node]
        )

    def _stop_after(
        self, node: Node, before: _LineState, marked: stops.MarkedStop
    ) -> tuple[Node, _LineState]:
        following = list(stops.nodes_after(node))
        moves = _validate_moves(following, before)
        wanted = stops.count_server_dots(node, before.position, marked.stopper, moves)
        taken, dots = [], 0
        for each in following:
            if dots < wanted:
                taken.append(each)
                dots += len(properties.written_moves(each))
        reached = self._stop(node, before, marked.stopper, moves[:dots])
        if marked.comment_after:
            self._comments[reached.step].append(marked.comment_after)
        for each in taken:
            self._annotate(each, reached, properties.comment_in(each))
        return taken[-1] if taken else node, reached

    def _stop(
        self, node: Node, before: _LineState, stopper: Colour, moves: list[Move]
    ) -> _LineState:
        reached = self._add(node, before, stops.stop_of(before.position, stopper, moves))
        if self._is_on_main_line:
            self.moves += moves
        left = before.left.having(stopper.opponent, TIME_AFTER_STOP_MS)
        return reached._replace(moves=before.moves + len(moves), left=left)

    def _add(self, node: Node, before: _LineState, change: Turn | SetUpChange | None) -> _LineState:
        self._nodes_to_write += 1 + len(change.dots) if isinstance(change, Stop) else 1
        if self._nodes_to_write > MAX_NODES:
            limit = gettext_noop("A game may have at most %(moves)d moves in all its variations.")
            raise BadRecord(Sentence(limit, moves=MAX_NODES), node.place)
        position = before.position.after(change) if change else before.position
        step = self._tree.add(before.step, change, position)
        return before._replace(step=step, position=position)

    def _annotate(self, node: Node, reached: _LineState, comment: str) -> None:
        board = reached.position.board
        if comment:
            self._comments[reached.step].append(comment)
        for mark in properties.marks_in(node):
            self._count_points(node, 1)
            if mark and _fits(mark, board.grid):
                self._marks[reached.step].append(mark)
            else:
                self.has_stray_marks = True
        is_counted = "TB" in node.properties or "TW" in node.properties
        if is_counted and self._tree.options.variant is Variant.TERRITORY:
            self._tree.amend(reached.step, pools=count(board, reached.position.to_move).pools)

    def _count_points(self, node: Node, points: int) -> None:
        """Adds to the game's count of listed points, and refuses a game that has too many."""
        self._points_listed += points
        if self._points_listed > MAX_VALUES:
            limit = gettext_noop("A game's set-ups and marks may name at most %(points)d points.")
            raise BadRecord(Sentence(limit, points=MAX_VALUES), node.place)


def _fits(mark: Mark, grid: Grid) -> bool:
    try:
        check_fits(mark, grid)
    except IllegalMove:
        return False
    return True


def _validate_moves(nodes: list[Node], before: _LineState) -> list[Move]:
    position, moves = before.position, list[Move]()
    for node in nodes:
        for written in properties.written_moves(node):
            moves.append(_validate_move(position, written, node, before.moves + len(moves) + 1))
            position = position.after(moves[-1])
    return moves


def _validate_move(
    position: Position, written: properties.WrittenMove, node: Node, number: int
) -> Move:
    try:
        dot, rings = read_move(written.text, position.options.variant)
        return position.judge_recorded(written.colour, dot, rings)
    except IllegalMove as error:
        cause = Sentence(
            gettext_noop("Move %(number)d, %(letter)s[%(move)s], is illegal. %(why)s"),
            number=number,
            letter=properties.LETTERS.of(written.colour),
            move=excerpt(written.text),
            why=dialects.EARLY_VPOINTS if _NUMBERED_POINT.match(written.text) else error.sentence,
        )
        raise BadRecord(cause, node.place, illegal_move=number) from None
