"""The binary saves of the program PointsXT, read into the nodes that SGF would give."""

import struct

from kropki.errors import OffBoard
from kropki.grid import Point, grid_of
from kropki.notation import write_point
from kropki.sentences import Sentence, gettext_noop, printable
from kropki.sgf.errors import CUT_SHORT, BadRecord, BytePlace
from kropki.sgf.grammar import Node

_WIDTH, _HEIGHT = 39, 32
_FIRST_BYTE = 0x79
# The number of dots less one, and both names.
_HEADER = struct.Struct("<xH8x9s9s29x")
# The column, the row and the player. The rest is the time.
_DOT = struct.Struct("<BBxH8x")
_PLAYERS = {0xFFFF: "B", 0x0000: "W"}


def is_save(data: bytes) -> bool:
    # A text may begin with "y" too, but its third byte is no control code, as a count's is.
    return len(data) > 2 and data[0] == _FIRST_BYTE and data[2] < ord("\t")


def parse_save(data: bytes) -> Node:
    """The root of the save's one game. Raises `BadRecord`."""
    if len(data) < _HEADER.size:
        raise BadRecord(CUT_SHORT, BytePlace(len(data)))
    last, blue, red = _HEADER.unpack_from(data)
    if len(data) < _HEADER.size + (last + 1) * _DOT.size:
        raise BadRecord(CUT_SHORT, BytePlace(len(data)))
    values = {
        "GM": "40",
        "SZ": f"{_WIDTH}:{_HEIGHT}",
        "RU": "russian",
        "PB": _name(blue),
        "PW": _name(red),
    }
    root = node = Node(BytePlace(0), {name: [value] for name, value in values.items()})
    for index in range(last + 1):
        node.children.append(_move_node(data, index))
        node = node.children[0]
    return root


def _name(padded: bytes) -> str:
    return printable(padded.decode("cp1251", "replace"))


def _move_node(data: bytes, index: int) -> Node:
    place, number = BytePlace(_HEADER.size + index * _DOT.size), index + 1
    column, row, player = _DOT.unpack_from(data, place.offset)
    dot = Point(column, row)
    if player not in _PLAYERS:
        cause = Sentence(gettext_noop("Move %(number)d belongs to neither player."), number=number)
        raise BadRecord(cause, place, illegal_move=number)
    if dot not in grid_of(_WIDTH, _HEIGHT):
        template = gettext_noop("Move %(number)d is illegal. %(why)s")
        cause = Sentence(template, number=number, why=OffBoard(dot).sentence)
        raise BadRecord(cause, place, illegal_move=number)
    return Node(place, {_PLAYERS[player]: [write_point(dot)]})
