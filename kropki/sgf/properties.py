"""The meaning of the properties that lay out a board and place its dots."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from kropki.colours import BLUE, RED, ByColour, Colour
from kropki.errors import BadNotation
from kropki.grid import Point
from kropki.notation import read_point
from kropki.options import SIDES
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.errors import BadRecord, excerpt
from kropki.sgf.grammar import Node
from kropki.starts import SetUp

LETTERS = ByColour(blue="B", red="W")
COLOURS = {"B": BLUE, "W": RED}

_SET_UP_NAMES = frozenset({"AB", "AW", "AE"})
_SIZE = re.compile("([0-9]{1,3})(?::([0-9]{1,3}))?")
_NOT_MOVES = ("", "resign")


class WrittenMove(NamedTuple):
    colour: Colour
    text: str


def check_is_dots(root: Node) -> None:
    if root.value("GM") not in ("", "40"):
        cause = Sentence(
            gettext_noop("This is a record of another game: GM[%(game)s], where dots is GM[40]."),
            game=excerpt(root.value("GM")),
        )
        raise BadRecord(cause, root.place)


def board_size(root: Node) -> tuple[int, int]:
    if size := _SIZE.fullmatch(_squeezed(root.value("SZ"))):
        width, height = int(size[1]), int(size[2] or size[1])
        if width in SIDES and height in SIDES:
            return width, height
    cause = Sentence(
        gettext_noop("SZ[%(size)s] does not give a board of %(least)d to %(most)d points a side."),
        size=excerpt(root.value("SZ")),
        least=SIDES[0],
        most=SIDES[-1],
    )
    raise BadRecord(cause, root.place)


def written_moves(node: Node) -> list[WrittenMove]:
    """One move for each value: playdots writes all the dots of a STOP in one node."""
    return [
        WrittenMove(COLOURS[name], text)
        for name, values in node.properties.items()
        if name in COLOURS
        for text in map(_squeezed, values)
        if text.lower() not in _NOT_MOVES
    ]


def set_up_nodes(root: Node) -> list[Node]:
    """The root, and the nodes that follow it before the first move or fork."""
    nodes = [root]
    if not written_moves(root):
        for node in takewhile(lambda node: len(node.children) == 1, root.main_line()):
            if written_moves(node.children[0]):
                break
            nodes.append(node.children[0])
    return nodes


def check_no_set_up(node: Node) -> None:
    if not _SET_UP_NAMES.isdisjoint(node.properties):
        cause = Sentence(gettext_noop("Set-up dots may stand only before the first move."))
        raise BadRecord(cause, node.place)


def set_up_dots(root: Node) -> SetUp:
    dots: dict[Point, Colour] = {}
    for node in set_up_nodes(root):
        for point in _listed_points(node, "AE"):
            dots.pop(point, None)
        for letter, colour in COLOURS.items():
            for point in _listed_points(node, f"A{letter}"):
                if dots.setdefault(point, colour) is not colour:
                    cause = Sentence(gettext_noop("The set-up puts both colours on one point."))
                    raise BadRecord(cause, node.place)
    blue, red = (tuple(point for point in dots if dots[point] is colour) for colour in Colour)
    return ByColour(blue, red)


def first_to_move(root: Node) -> Colour:
    for node in root.main_line():
        if moves := written_moves(node):
            return moves[0].colour
    return COLOURS.get(root.value("PL"), RED if handicap(root) else BLUE)


def handicap(root: Node) -> int:
    return int(root.value("HA")) if re.fullmatch("[2-9]", root.value("HA")) else 0


def _listed_points(node: Node, name: str) -> Iterator[Point]:
    """A list's points, with each rectangle such as aa:cc spelt out."""
    room = SIDES[-1] ** 2
    for value in filter(None, map(_squeezed, node.properties.get(name, []))):
        first, _, last = value.partition(":")
        try:
            corner, opposite = read_point(first), read_point(last or first)
        except BadNotation:
            raise _bad_list(node, name, value) from None
        columns, rows = range(corner.x, opposite.x + 1), range(corner.y, opposite.y + 1)
        room -= len(columns) * len(rows)
        if room < 0 or not columns or not rows:
            raise _bad_list(node, name, value)
        yield from (Point(x, y) for y in rows for x in columns)


def _bad_list(node: Node, name: str, value: str) -> BadRecord:
    cause = Sentence(
        gettext_noop("%(name)s[%(value)s] does not name points of the board."),
        name=name,
        value=excerpt(value),
    )
    return BadRecord(cause, node.place)


def _squeezed(value: str) -> str:
    return "".join(value.split())
