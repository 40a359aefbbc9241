"""Checks on text that people write."""

import regex

# The blank Braille cell and the null notehead are symbols to Unicode, though they draw nothing.
_BLANK = regex.compile(
    r"[\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Control}\p{Format}\u2800\U0001D159]*"
)


def is_blank(text: str) -> bool:
    """Whether a reader would see nothing of the text."""
    return bool(_BLANK.fullmatch(text))
