"""Checks on text that people write."""

from icu import UnicodeSet  # type: ignore[import-untyped]

# The blank Braille cell and the null notehead are symbols to Unicode, though they draw nothing.
_INVISIBLE = UnicodeSet(
    r"[[:White_Space:][:Default_Ignorable_Code_Point:][:Control:][:Format:]\u2800\U0001D159]"
)


def is_blank(text: str) -> bool:
    """Whether a reader would see nothing of the text."""
    return bool(_INVISIBLE.containsAll(text))
