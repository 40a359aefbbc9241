"""From a file's bytes to its text."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.grammar import ROOT_START

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
ROOT_START_IN_BYTES = re.compile(ROOT_START.pattern.encode(), re.VERBOSE)
_UP_TO_THE_END_OF_A_GAME = re.compile(rb".*\]\s*+\)", re.DOTALL)
_MOST_PIECES = 2000
_DECLARATION = re.compile(rb"CA\s{0,9}\[\s{0,9}([\w-]{1,20})\s{0,9}\]")
# Python's registry also holds codecs that are no character sets, such as unicode_escape.
_CHARACTER_SETS = re.compile(r"cp125\d|cp85\d|cp866|iso8859-|koi8|mac-|gb|big5|euc|shift_jis|cp9")
_CONTROL_CODES = re.compile("[\x80-\x9f]")
_GUESSES = ("CP1250", "ISO-8859-2", "CP1251")
_POLISH_WORD = re.compile("[a-ząćęłńóśźż]+", re.IGNORECASE)
_CYRILLIC_WORD = re.compile("[\u0410-\u044f\u0401\u0451\u0404\u0454\u0406\u0456\u0407\u0457]+")
_WORDS = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_TYPOGRAPHY = "\u201e\u201c\u201d\u2019\u2013\u2014\u2026\u00ab\u00bb\u00a0"
_WORDS_TO_JUDGE = 2000


class Decoded(NamedTuple):
    text: str
    guess: Sentence | None = None


def decode(data: bytes | str) -> Decoded:
    """Trusts a byte-order mark, then valid UTF-8, then CA, and guesses only after those.

    UTF-8 goes before CA because an editor that converts a file leaves the old CA in it.
    """
    if isinstance(data, str):
        return Decoded(data)
    if name := marked_encoding(data):
        return Decoded(data.decode(name, "replace"))
    if b"(\0;\0" in data[:4096]:
        name = "UTF-16-BE" if data.index(b"(\0;\0") % 2 else "UTF-16-LE"
        return Decoded(data.decode(name, "replace"), _assuming(name))
    if (text := _as_utf_8(data)) is not None:
        return Decoded(text)
    return _game_by_game(data)


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark names."""
    return next((name for mark, name in _MARKS if data.startswith(mark)), None)


def _game_by_game(data: bytes) -> Decoded:
    """Games that were joined into one file, and a letter round them, may each have their own."""
    pieces = [(piece, _as_utf_8(piece) or _as_declared(piece)) for piece in _pieces(data)]
    unknown = b" ".join(piece for piece, text in pieces if not text and b"[" in piece)
    name = max(_GUESSES, key=lambda name: _plausibility(unknown, name))
    whole = "".join(text or piece.decode(name, "replace") for piece, text in pieces)
    return Decoded(whole, _assuming(name) if unknown else None)


def _pieces(data: bytes) -> Iterator[bytes]:
    """Each game, and the text between."""
    starts = [start.start() for start in islice(ROOT_START_IN_BYTES.finditer(data), _MOST_PIECES)]
    for start, next_start in pairwise([0, *starts, len(data)]):
        game = _UP_TO_THE_END_OF_A_GAME.match(data, start, next_start)
        end = game.end() if game else next_start
        yield from filter(None, (data[start:end], data[end:next_start]))


def _assuming(name: str) -> Sentence:
    return Sentence(gettext_noop("The encoding was assumed to be %(name)s."), name=name)


def _as_utf_8(data: bytes) -> str | None:
    try:
        # Not final: a file that was cut in the middle of a letter is UTF-8 all the same.
        return codecs.getincrementaldecoder("utf-8")().decode(data, final=False)
    except UnicodeDecodeError:
        return None


def _as_declared(data: bytes) -> str | None:
    declaration = _DECLARATION.search(data)
    if not declaration:
        return None
    try:
        name = codecs.lookup(declaration[1].decode()).name
        text = data.decode(name) if _CHARACTER_SETS.match(name) else None
    except (LookupError, UnicodeDecodeError):
        return None
    return None if text is None or _CONTROL_CODES.search(text) else text


def _plausibility(data: bytes, name: str) -> int:
    """How many letters stand in words that could be Polish, Russian or Ukrainian.

    Often two nicks are a record's only evidence, which is too little for a statistical detector.
    """
    score = judged = 0
    for match in _WORDS.finditer(data.decode(name, "replace")):
        if match[0].isascii():
            continue
        word = match[0].strip(_TYPOGRAPHY)
        if _POLISH_WORD.fullmatch(word) or _CYRILLIC_WORD.fullmatch(word):
            score += len(word)
        judged += 1
        if judged == _WORDS_TO_JUDGE:
            break
    return score
