"""Divides a file of any size between its games, so that it is never all in memory."""

import codecs
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from kropki.sgf.encoding import ROOT_START_IN_BYTES, Decoded, decode, marked_encoding
from kropki.sgf.errors import Place
from kropki.sgf.grammar import with_plain_line_ends


class Part(NamedTuple):
    decoded: Decoded | None
    """None in place of a game that is too large."""
    origin: tuple[int, int]
    """The line and character of the file at which the part begins."""


def parts_of(first: bytes, others: Iterable[bytes]) -> Iterator[Part]:
    """Takes a file as blocks of one size. A game that fits in such a block is never too large."""
    blocks: Iterable[bytes] = chain([first], others)
    if encoding := marked_encoding(first):
        blocks = map(str.encode, codecs.iterdecode(blocks, encoding, "replace"))
    origin, is_skipping = (1, 1), False
    for piece, ends_a_game in _pieces(blocks, len(first)):
        decoded = decode(piece)
        if not is_skipping:
            yield Part(decoded if ends_a_game else None, origin)
        is_skipping = not ends_a_game
        text = with_plain_line_ends(decoded.text)
        end = Place(text, len(text), origin)
        origin = end.line, end.column


def _pieces(blocks: Iterable[bytes], most_bytes: int) -> Iterator[tuple[bytes, bool]]:
    rest, is_within_game = b"", False
    for block in blocks:
        rest += block
        if is_within_game and (start := ROOT_START_IN_BYTES.search(rest)):
            yield rest[: start.start()], True
            rest, is_within_game = rest[start.start() :], False
        if last := deque(ROOT_START_IN_BYTES.finditer(rest, 1), maxlen=1):
            yield rest[: last[0].start()], True
            rest = rest[last[0].start() :]
        elif len(rest) > most_bytes:
            # What is kept may end with the first letters of the next game.
            yield rest[: -most_bytes // 2], False
            rest, is_within_game = rest[-most_bytes // 2 :], True
    yield rest, True
