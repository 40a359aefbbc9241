"""How records write a STOP, and which of their dots belong to it.

A reader places only the dots that a record gives. Rule N2 is asked only where the server's dots
end and the opponent's own begin, which zagram.org's dialect leaves unsaid.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kropki.colours import Colour
from kropki.position import Move, Position, Stop
from kropki.sgf.grammar import Node
from kropki.sgf.properties import COLOURS, LETTERS, has_set_up, written_moves
from kropki.variants.stop import closing

DOT_COUNT_PROPERTY = "XS"
"""Our own property, beside the mark of a STOP whose dots are not those of N2: how many it has."""

_MARK = re.compile(r"^[ \t]*+([BW])\s++pressed\s++STOP[ \t]*+$", re.MULTILINE)


class MarkedStop(NamedTuple):
    stopper: Colour
    comment_before: str
    comment_after: str


def mark_of(stopper: Colour) -> str:
    return f"{LETTERS.of(stopper)} pressed STOP"


def marked_stop(comment: str) -> MarkedStop | None:
    """The STOP that a line of the comment marks, and the rest of the comment."""
    marks = list(_MARK.finditer(comment))
    if not marks:
        return None
    before, after = comment[: marks[-1].start()], comment[marks[-1].end() :]
    return MarkedStop(COLOURS[marks[-1][1]], before.removesuffix("\n"), after.removeprefix("\n"))


def later_movers(root: Node) -> dict[Node, set[Colour]]:
    """Maps each node to the colours that move after it, in any variation."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    movers: dict[Node, set[Colour]] = {}
    for node in reversed(nodes):
        movers[node] = set()
        for child in node.children:
            movers[node] |= movers[child] | {move.colour for move in written_moves(child)}
    return movers


def nodes_after(marked: Node) -> Iterator[Node]:
    """The nodes that may hold the server's dots: plain moves, up to the next fork."""
    node = marked
    while len(node.children) == 1:
        node = node.children[0]
        if has_set_up(node) or not written_moves(node):
            return
        yield node


def count_server_dots(marked: Node, before: Position, stopper: Colour, moves: list[Move]) -> int:
    """How many of the moves that follow a STOP's mark were the server's."""
    if re.fullmatch("[0-9]{1,4}", marked.value(DOT_COUNT_PROPERTY)):
        return int(marked.value(DOT_COUNT_PROPERTY))
    by_rule = before.judge_stop(stopper)
    expected = set(by_rule.dots)
    alike = next((at for at, move in enumerate(moves) if move.dot not in expected), len(moves))
    if alike == len(expected):
        return alike
    # Another server may ring the same dots in another way.
    lost = before.board.live(stopper) & before.after(by_rule).board.dead
    position = before
    for count, move in enumerate(moves, start=1):
        position = position.after(move)
        if not lost & position.board.live(stopper):
            return count
    return alike


def stop_of(before: Position, stopper: Colour, moves: Sequence[Move]) -> Stop:
    """One turn that does what the server's moves did, and no more."""
    dots = tuple(move.dot for move in moves)
    realms = tuple(realm for move in moves for realm in move.realms)
    by_rule, _ = closing(before.board, stopper)
    return Stop(stopper, dots, realms, as_recorded=set(dots) != set(by_rule))
