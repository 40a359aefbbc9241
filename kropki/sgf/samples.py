"""How a file's letters would read in other encodings, for a person to choose from."""

import codecs
import re
from itertools import islice

from kropki.sentences import printable
from kropki.sgf.encoding import USUAL_ENCODINGS, display_name

_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_SAMPLE_WORDS = 3
_SAMPLE_LENGTH = 24


def telling_words(data: bytes) -> list[bytes]:
    """The first words that another encoding would change. A byte-order mark leaves no doubt."""
    if data.startswith(codecs.BOM_UTF8) or b"\0" in data[:8]:
        return []
    return [word[0] for word in islice(_WORD_BEYOND_ASCII.finditer(data), _SAMPLE_WORDS)]


def other_samples(words: list[bytes], present: str) -> dict[str, str]:
    """Maps each other usual encoding that any of the words fits to how those read in it."""
    samples = {}
    for encoding in USUAL_ENCODINGS:
        readings = (word.decode(encoding, "replace") for word in words)
        sample = " ".join(each for each in readings if "\ufffd" not in each)
        if sample and encoding != present:
            samples[display_name(encoding)] = printable(sample[:_SAMPLE_LENGTH])
    return samples
