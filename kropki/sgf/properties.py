"""The meaning of the properties that lay out a board, place its dots and mark its points."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kropki.colours import BLUE, RED, ByColour, Colour
from kropki.errors import BadNotation, IllegalMove
from kropki.grid import Point
from kropki.marks import Mark, Shape
from kropki.notation import read_point
from kropki.options import SIDES
from kropki.position import Position, SetUpChange
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.errors import BadRecord, excerpt
from kropki.sgf.grammar import Node
from kropki.starts import SetUp

LETTERS = ByColour(blue="B", red="W")
COLOURS = {"B": BLUE, "W": RED}
SHAPE_NAMES = {Shape.TRIANGLE: "TR", Shape.SQUARE: "SQ", Shape.CIRCLE: "CR", Shape.CROSS: "MA"}
MOVE_TIME = "MT"
"""Our own property of the root, for an engine: the seconds that it may think about its move."""
APPLICATION = "Kropki"
"""The value of AP in the records that we write."""

_MARK_NAMES = frozenset({*SHAPE_NAMES.values(), "LB", "AR"})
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
    if size := _SIZE.fullmatch(_without_whitespace(root.value("SZ"))):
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
    """A node's moves, one for each value: playdots writes all the dots of a STOP in one node."""
    return [
        WrittenMove(COLOURS[name], text)
        for name, values in node.properties.items()
        if name in COLOURS
        for text in map(_without_whitespace, values)
        if text.lower() not in _NOT_MOVES
    ]


def comment_in(node: Node) -> str:
    return "\n".join(filter(None, node.properties.get("C", [])))


def has_set_up(node: Node) -> bool:
    """Whether a node adds or removes set-up dots, or has PL and no move."""
    if not _SET_UP_NAMES.isdisjoint(node.properties):
        return True
    return node.value("PL") in COLOURS and not written_moves(node)


def opening_nodes(root: Node) -> list[Node]:
    """The nodes that together give the opening position: all before the first move or fork.

    They end sooner where a position that has a comment or marks would be changed, and in our own
    records, which keep the whole opening in the root.
    """
    nodes = [root]
    if written_moves(root) or root.value("AP") == APPLICATION:
        return nodes
    has_dots = is_diagram = False
    while len((node := nodes[-1]).children) == 1:
        has_dots |= not _SET_UP_NAMES.isdisjoint(node.properties)
        is_diagram |= has_dots and bool(comment_in(node) or has_marks(node))
        following = node.children[0]
        if written_moves(following) or (is_diagram and has_set_up(following)):
            break
        nodes.append(following)
    return nodes


def opening_dots(root: Node) -> SetUp:
    dots: dict[Point, Colour] = {}
    for node in opening_nodes(root):
        for point in _listed_points(node, "AE"):
            dots.pop(point, None)
        for colour, points in zip(Colour, _added_dots(node), strict=True):
            dots |= dict.fromkeys(points, colour)
    blue, red = (tuple(point for point in dots if dots[point] is colour) for colour in Colour)
    return ByColour(blue, red)


def set_up_change(node: Node, before: Position) -> SetUpChange:
    blue, red = _added_dots(node)
    empty = (point for point in _listed_points(node, "AE") if point in before.board.grid)
    to_move = COLOURS.get(node.value("PL")) or _next_mover(node)
    try:
        return before.judge_set_up(blue, red, empty, to_move)
    except IllegalMove as error:
        raise bad_set_up(node, error) from None


def bad_set_up(node: Node, error: IllegalMove) -> BadRecord:
    cause = Sentence(gettext_noop("A set-up dot is wrong. %(why)s"), why=error.sentence)
    return BadRecord(cause, node.place)


def first_to_move(root: Node) -> Colour:
    nodes = opening_nodes(root)
    if root.value("AP") != APPLICATION and (mover := _next_mover(nodes[-1])):
        return mover
    named = (COLOURS.get(node.value("PL")) for node in reversed(nodes))
    return next(filter(None, named), RED if handicap(root) else BLUE)


def _next_mover(start: Node) -> Colour | None:
    """The colour of the first move from this node on, unless another set-up comes before it."""
    for node in start.main_line():
        if node is not start and has_set_up(node):
            break
        if moves := written_moves(node):
            return moves[0].colour
    return None


def handicap(root: Node) -> int:
    return int(root.value("HA")) if re.fullmatch("[2-9]", root.value("HA")) else 0


def has_marks(node: Node) -> bool:
    return not _MARK_NAMES.isdisjoint(node.properties)


def marks_in(node: Node) -> Iterator[Mark | None]:
    """Yields a node's marks, and None for each value that names no point."""
    if not has_marks(node):
        return
    written = [
        (value, shape, "")
        for shape, name in SHAPE_NAMES.items()
        for value in node.properties.get(name, [])
    ]
    labels = (value.partition(":") for value in node.properties.get("LB", []))
    for value, shape, label in (*written, *((where, None, text) for where, _, text in labels)):
        points = _rectangle(_without_whitespace(value))
        yield from (Mark(point, shape, label) for point in points)
        if not points and (value.strip() or label):
            yield None
    yield from map(_arrow, filter(None, map(_without_whitespace, node.properties.get("AR", []))))


def _arrow(value: str) -> Mark | None:
    tail, _, head = value.partition(":")
    try:
        return Mark(read_point(tail), to=read_point(head))
    except BadNotation:
        return None


def _added_dots(node: Node) -> SetUp:
    blue, red = (tuple(_listed_points(node, f"A{letter}")) for letter in LETTERS)
    if not set(blue).isdisjoint(red):
        cause = Sentence(gettext_noop("The set-up puts both colours on one point."))
        raise BadRecord(cause, node.place)
    return ByColour(blue, red)


def _listed_points(node: Node, name: str) -> Iterator[Point]:
    remaining = SIDES[-1] ** 2
    for value in filter(None, map(_without_whitespace, node.properties.get(name, []))):
        points = _rectangle(value)
        remaining -= len(points)
        if remaining < 0 or not points:
            template = gettext_noop("%(name)s[%(value)s] does not name points of the board.")
            raise BadRecord(Sentence(template, name=name, value=excerpt(value)), node.place)
        yield from points


def _rectangle(value: str) -> list[Point]:
    """One point, or all from one corner to the opposite, as in aa:cc. A bad value gives none."""
    first, _, last = value.partition(":")
    try:
        corner, opposite = read_point(first), read_point(last or first)
    except BadNotation:
        return []
    (left, right), (top, bottom) = map(sorted, zip(corner, opposite, strict=True))
    return [Point(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]


def _without_whitespace(value: str) -> str:
    return "".join(value.split())
