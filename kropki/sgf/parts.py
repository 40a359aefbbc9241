"""Divides a file of any size between its games, so that it is never all in memory."""

import codecs
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.encoding import Decoded, decode
from kropki.sgf.errors import BadRecord, Place
from kropki.sgf.grammar import ROOT_START

_ROOT_START_IN_BYTES = re.compile(ROOT_START.pattern.encode(), re.VERBOSE)
_GAME_TOO_LARGE = Sentence(gettext_noop("A game may be at most 5 MB."))


def split_into_parts(
    first: bytes, others: Iterable[bytes], encoding: str | None
) -> Iterator[Decoded | BadRecord]:
    """Regroups a file's blocks, all of one size, into decoded parts that end between games.

    Yields a refusal in place of a game that is too large, which one that fits in a block never is.
    Raises `BadRecord` if a part does not decode.
    """
    blocks: Iterable[bytes] = chain([first], others)
    # Games are found in the bytes, which works only where ASCII takes one byte a letter.
    wide = _wide_encoding(first, encoding)
    if wide:
        blocks = map(str.encode, codecs.iterdecode(blocks, wide, "replace"))
    origin, is_skipping = (1, 1), False
    for piece, ends_a_game in _split_between_games(blocks, len(first)):
        if ends_a_game and not is_skipping:
            decoded = decode(piece.decode().encode(wide), wide) if wide else decode(piece, encoding)
            text = decoded.text
            yield decoded._replace(origin=origin)
        else:
            # A game that is too large may be cut inside a letter, and only its lines are counted.
            text = piece.decode(errors="replace")
            if not is_skipping:
                yield BadRecord(_GAME_TOO_LARGE, Place(text, 0, origin))
        is_skipping = not ends_a_game
        origin = Place(text, len(text), origin).line_and_column()


def _wide_encoding(first: bytes, named: str | None) -> str | None:
    """UTF-16 or UTF-32 with its byte order, if the file that begins so is in one of them."""
    if b"\0" not in first:
        return None
    encoding = named or str(decode(first[: len(first) // 4 * 4]).encoding)
    if not encoding.startswith(("utf-16", "utf-32")):
        return None
    if encoding.endswith(("-le", "-be")):
        return encoding
    return encoding + (
        "-be" if first.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    )


def _split_between_games(blocks: Iterable[bytes], max_bytes: int) -> Iterator[tuple[bytes, bool]]:
    """Yields pieces of the file, each with whether it reaches the end of its last game."""
    rest, is_within_game = b"", False
    for block in blocks:
        rest += block
        if is_within_game and (start := _ROOT_START_IN_BYTES.search(rest)):
            yield rest[: start.start()], True
            rest, is_within_game = rest[start.start() :], False
        if last := deque(_ROOT_START_IN_BYTES.finditer(rest, 1), maxlen=1):
            yield rest[: last[0].start()], True
            rest = rest[last[0].start() :]
        elif len(rest) > max_bytes:
            # What is kept may end with the first letters of the next game.
            yield rest[: -max_bytes // 2], False
            rest, is_within_game = rest[-max_bytes // 2 :], True
    yield rest, True
