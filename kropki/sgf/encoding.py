"""From a file's bytes to its text. charset-normalizer picks the encoding, unless the user does."""

import codecs
import math
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.errors import BadRecord, BytePlace, excerpt
from kropki.sgf.grammar import ROOT_START

LEGACY_ENCODINGS = ("cp1250", "iso8859-2", "cp1251")
"""What Polish and Cyrillic records were saved in before Unicode."""

# The library settles on clean UTF-8 at once only if it was allowed to try ASCII too.
_PLAIN_ENCODINGS = ("ascii", "utf-8")
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_UNICODE_PREFIXES = ("ascii", "utf")
# Python's registry also holds codecs that are no character sets, such as unicode_escape.
_CHARACTER_SET = re.compile(
    r"ascii|utf-(8|16|32)|cp125\d|cp85\d|cp866|iso8859-|koi8|mac-|gb|big5|euc|shift_jis|cp9"
)
_CA_PROPERTY = re.compile(rb"CA\s{0,9}\[\s{0,9}([\w-]{1,20})\s{0,9}\]")
_CONTEXT_BYTES = 128
_ASCII_RUN = re.compile(rb"[ -~\s]{12,}")
_LONG_ASCII_RUN = re.compile(rb"[ -~\s]{%d,}" % (2 * _CONTEXT_BYTES))
_AFTER_LAST_VALUE = re.compile(rb"(?<=\])[^\]\0]*+\Z")
_CONTROL_CODE = re.compile("[\x80-\x9f]")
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
    encoding: str = "utf-8"
    guess: Sentence | None = None
    """Tells the user that the encoding was guessed, and how to correct it."""


def codec_name(name: str) -> str:
    """Python's own name for a character set. Raises `UnknownEncoding`."""
    if codec := _find_codec(name):
        return codec
    raise UnknownEncoding(name)


def decode(data: bytes | str, encoding: str | None = None) -> Decoded:
    """The text in the given encoding, or else in the detected one. Raises `BadRecord`."""
    if isinstance(data, str):
        return Decoded(data)
    if encoding:
        return _decode_as(data, encoding)
    declared = [_find_codec(name.decode()) for name in _CA_PROPERTY.findall(data)]
    matches = from_bytes(
        _sample(data),
        cp_isolation=_candidates(set(declared)),
        # SGF is no language, and it looks messy in any encoding: only rank, and only by mess.
        threshold=math.inf,
        language_threshold=math.inf,
        # A mail header's "charset=" says nothing of how the file was saved.
        preemptive_behaviour=False,
    )
    if (best := matches.best()) is None:
        raise BadRecord(_NO_ENCODING_FITS)
    encoding = codec_name(best.encoding)
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    is_certain = encoding.startswith(_UNICODE_PREFIXES) or (
        len(matches) == 1 and _is_declared_throughout(text, encoding, declared)
    )
    return Decoded(text, encoding, None if is_certain else _guess_report(encoding))


def _decode_as(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding).removeprefix("\ufeff"), encoding)
    except UnicodeDecodeError as error:
        template = gettext_noop("This is not %(name)s text. Name another encoding, or none.")
        cause = Sentence(template, name=_display_name(encoding))
        raise BadRecord(cause, BytePlace(error.start)) from None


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


def _sample(data: bytes) -> bytes:
    """The file up to its last value, with a set amount of ASCII round its other letters.

    The library's measures are shares of the text. Hundreds of moves would drown the evidence of
    two nicks, and with too few words it finds fault with good Polish and none with garbage.
    """
    sample = _LONG_ASCII_RUN.sub(_resize_run, _AFTER_LAST_VALUE.sub(b"", data))
    return _ASCII_RUN.sub(_resize_run, sample, count=1)


def _resize_run(run: re.Match[bytes]) -> bytes:
    repeated = run[0] * math.ceil(_CONTEXT_BYTES / len(run[0]))
    return repeated[:_CONTEXT_BYTES] + repeated[-_CONTEXT_BYTES:]


def _is_declared_throughout(text: str, encoding: str, declared: list[str | None]) -> bool:
    """Whether every game's CA names the encoding, and no control code says that it is wrong."""
    games = sum(1 for _ in ROOT_START.finditer(text))
    is_unanimous = set(declared) == {encoding} and len(declared) >= games
    return is_unanimous and not _CONTROL_CODE.search(text)


def _guess_report(encoding: str) -> Sentence:
    template = gettext_noop(
        "The encoding was assumed to be %(name)s. If letters look wrong, read the file again and "
        "name the right one under Encoding on the import page, or with a command's --encoding."
    )
    return Sentence(template, name=_display_name(encoding))


def _display_name(encoding: str) -> str:
    return encoding.upper().replace("ISO8859", "ISO-8859")
