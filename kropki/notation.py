"""Points, rings and moves as SGF writes them. The socket protocol uses the same text."""

from collections.abc import Iterable
from string import ascii_letters

from kropki.colours import Colour
from kropki.errors import BadNotation, RingNotClosed
from kropki.grid import Point
from kropki.options import Variant
from kropki.position import Position, Turn
from kropki.rings import Ring

_COORDINATES = {letter: line for line, letter in enumerate(ascii_letters)}


def read_point(text: str) -> Point:
    try:
        column, row = list(text)
        return Point(_COORDINATES[column], _COORDINATES[row])
    except (KeyError, ValueError):
        raise BadNotation from None


def read_points(text: str) -> tuple[Point, ...]:
    return tuple(read_point(text[at : at + 2]) for at in range(0, len(text), 2))


def read_ring(text: str) -> Ring:
    dots = read_points(text)
    if len(dots) < 2 or dots[0] != dots[-1]:
        raise RingNotClosed
    return dots[:-1]


def read_move(text: str, variant: Variant) -> tuple[Point, tuple[Ring, ...]]:
    """Parses a move into its dot and its rings. The rings are ignored except on territory rules."""
    dot, *rings = text.split(".")
    return read_point(dot), tuple(map(read_ring, rings)) if variant is Variant.TERRITORY else ()


def read_turn(text: str, position: Position, colour: Colour) -> Turn:
    """Judges a move's text, or "stop", in a position. Raises `IllegalMove`."""
    if text == "stop":
        return position.judge_stop(colour)
    return position.judge_move(colour, *read_move(text, position.options.variant))


def write_point(point: Point) -> str:
    return ascii_letters[point.x] + ascii_letters[point.y]


def write_points(points: Iterable[Point]) -> str:
    return "".join(map(write_point, points))


def write_ring(ring: Ring) -> str:
    return write_points((*ring, ring[0]))


def write_move(dot: Point, rings: Iterable[Ring]) -> str:
    return ".".join((write_point(dot), *map(write_ring, rings)))
