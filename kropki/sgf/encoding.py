"""From a file's bytes to its text. charset-normalizer picks the encoding, unless the user does."""

import codecs
import math
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.errors import BadRecord, BytePlace, Place, excerpt

LEGACY_ENCODINGS = ("cp1250", "iso8859-2", "cp1251")
"""What Polish and Cyrillic records were saved in before Unicode."""
USUAL_ENCODINGS = ("utf-8", *LEGACY_ENCODINGS)

# The library settles on clean UTF-8 at once only if it was allowed to try ASCII too.
_PLAIN_ENCODINGS = ("ascii", "utf-8")
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_UNICODE_PREFIXES = ("ascii", "utf")
# Python's registry also holds codecs that are no character sets, such as unicode_escape.
_CHARACTER_SET = re.compile(
    r"ascii|utf-(8|16|32)|cp125\d|cp85\d|cp866|iso8859-|koi8|mac-|gb|big5|euc|shift_jis|cp9"
)
_CA_PROPERTY = re.compile(rb"CA\s{0,9}\[\s{0,9}([\w-]{1,20})\s{0,9}\]")
# The library's measures are shares of the text, so hundreds of moves would drown two nicks.
_BYTES_JUDGED = 1024
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_NO_ENCODING_FITS = Sentence(
    gettext_noop(
        "The file's encoding was not recognised. Name it under Encoding on the import page, "
        "or with a command's --encoding."
    )
)


class UnknownEncoding(ValueError):
    def __init__(self, name: str) -> None:
        template = gettext_noop(
            "There is no encoding called %(name)s. Try UTF-8, CP1250, ISO-8859-2 or CP1251."
        )
        self.sentence = Sentence(template, name=excerpt(name))
        super().__init__(str(self.sentence))


class Decoded(NamedTuple):
    text: str
    """With no byte-order mark. A byte that does not fit a named encoding is a lone surrogate."""
    data: bytes
    encoding: str | None
    """None for text that never was a file."""
    is_named: bool = False
    origin: tuple[int, int] = (1, 1)
    """The line and character at which the text begins, if it is a later part of a file."""

    def byte_length(self, start: int, end: int) -> int:
        """How many of the file's bytes gave this stretch of the text."""
        codec = self.encoding or "utf-8"
        # Some codecs begin with a byte-order mark, even of nothing.
        return len(self.text[start:end].encode(codec, "surrogateescape")) - len("".encode(codec))

    def check_fits(self, start: int, end: int) -> None:
        """Raises `BadRecord` if this stretch holds a byte that the encoding does not have."""
        if self.encoding and (misfit := _UNDECODED_BYTE.search(self.text, start, end)):
            place = Place(self.text, misfit.start(), self.origin)
            raise BadRecord(_does_not_fit(self.encoding), place)

    def is_guess(self, game: str, declared: str) -> bool:
        """Whether one game's letters rest on a guess. `declared` is its CA."""
        if self.is_named or not self.encoding or game.isascii() or self.encoding.startswith("utf"):
            return False
        return _find_codec(declared) != self.encoding


def codec_name(name: str) -> str:
    """Python's own name for a character set. Raises `UnknownEncoding`."""
    if codec := _find_codec(name):
        return codec
    raise UnknownEncoding(name)


def decode(data: bytes | str, encoding: str | None = None) -> Decoded:
    """The text in the given encoding, or else in the detected one. Raises `BadRecord`."""
    if isinstance(data, str):
        pasted = data.encode(errors="replace")
        return Decoded(pasted.decode(), pasted, None)
    codec = encoding or _detect(data)
    # A stray byte in the text round a game, or in one game, must not refuse the others.
    errors = "strict" if codec.startswith(_WIDE_ENCODINGS) else "surrogateescape"
    try:
        text = data.decode(codec, errors).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise BadRecord(_does_not_fit(codec), BytePlace(error.start)) from None
    return Decoded(text, data, codec, is_named=bool(encoding))


def guess_report(encoding: str) -> Sentence:
    template = gettext_noop(
        "The encoding was assumed to be %(name)s. If letters look wrong, choose another on the "
        "game's page, or with a command's --encoding."
    )
    return Sentence(template, name=display_name(encoding))


def display_name(encoding: str) -> str:
    return encoding.upper().replace("ISO8859", "ISO-8859")


def _detect(data: bytes) -> str:
    best = from_bytes(
        data,
        steps=1,
        chunk_size=_BYTES_JUDGED,
        cp_isolation=_candidates(
            {_find_codec(name.decode()) for name in _CA_PROPERTY.findall(data)}
        ),
        # SGF is no language, and it looks messy in any encoding: only rank, and only by mess.
        threshold=math.inf,
        language_threshold=math.inf,
        # A mail header's "charset=" says nothing of how the file was saved.
        preemptive_behaviour=False,
    ).best()
    if best is None:
        raise BadRecord(_NO_ENCODING_FITS)
    return codec_name(best.encoding)


def _does_not_fit(encoding: str) -> Sentence:
    template = gettext_noop("This is not %(name)s text. Name another encoding, or none.")
    return Sentence(template, name=display_name(encoding))


def _find_codec(name: str) -> str | None:
    try:
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        return None
    return codec if _CHARACTER_SET.match(codec) else None


def _candidates(declared: set[str | None]) -> list[str]:
    """The encodings that a file with these CA values may be in.

    Editors convert a file and leave its CA, so UTF-8 is never ruled out and rules nothing out.
    """
    if not declared:
        return [*_PLAIN_ENCODINGS, *_WIDE_ENCODINGS, *LEGACY_ENCODINGS]
    legacy = {name for name in declared if name and not name.startswith(_UNICODE_PREFIXES)}
    return [*_PLAIN_ENCODINGS, *legacy, *(LEGACY_ENCODINGS if legacy != declared else ())]
