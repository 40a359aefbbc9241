"""Text in bitmaps. The fonts come with the package, so every machine draws the same letters."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from anyascii import anyascii
from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

from kropki.sentences import printable

_FONTS = Path(__file__).with_name("fonts")
_NO_SUCH_CHARACTER = "\uffff"
# More than any line has room for.
_MAX_CHARACTERS = 300


@lru_cache(maxsize=64)
def font(size: float, *, is_bold: bool = False) -> FreeTypeFont:
    return ImageFont.truetype(_FONTS / f"DejaVuSansCondensed{'-Bold' * is_bold}.ttf", size)


def drawable(text: str) -> str:
    """Returns one line of the text, with ASCII for the characters that the font lacks."""
    line = unicodedata.normalize("NFC", printable(" ".join(text[:_MAX_CHARACTERS].split())))
    return "".join(each if _is_in_font(each) else anyascii(each) for each in line)


def shortened(line: str, face: FreeTypeFont, width: float) -> str:
    if face.getlength(line) <= width:
        return line
    while line and face.getlength(f"{line}…") > width:
        line = line[:-1]
    return f"{line.rstrip()}…"


def wrapped(text: str, face: FreeTypeFont, width: float, max_lines: int) -> list[str]:
    lines: list[str] = []
    for word in drawable(text).split():
        if lines and (len(lines) == max_lines or face.getlength(f"{lines[-1]} {word}") <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, face, width) for line in lines]


@lru_cache(maxsize=4096)
def _is_in_font(character: str) -> bool:
    return _glyph(character) != _missing_glyph()


@cache
def _missing_glyph() -> bytes:
    return _glyph(_NO_SUCH_CHARACTER)


def _glyph(character: str) -> bytes:
    return bytes(font(16, is_bold=True).getmask(character))
