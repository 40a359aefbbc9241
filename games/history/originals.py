"""What a game's page offers to its importer: the file, and how it reads in other encodings."""

import codecs
import re
from itertools import islice

from accounts.models import User
from games.models import Game
from kropki.sentences import printable
from kropki.serial import Json
from kropki.sgf.encoding import USUAL_ENCODINGS, display_name

_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_SAMPLE_WORDS = 3
_SAMPLE_LENGTH = 24


def page_context(user: User | None, game: Game) -> Json:
    if not (user and game.is_imported and game.imported.is_managed_by(user)):
        return {}
    stored = game.imported
    context: Json = {"own_import": stored}
    if stored.encoding and (words := _telling_words(stored.data)):
        context["encoding"] = display_name(stored.encoding)
        context["other_encodings"] = _other_samples(words, stored.encoding)
    return context


def _telling_words(data: bytes) -> list[bytes]:
    """The first words that another encoding would change. A byte-order mark leaves no doubt."""
    if data.startswith(codecs.BOM_UTF8) or b"\0" in data[:8]:
        return []
    return [word[0] for word in islice(_WORD_BEYOND_ASCII.finditer(data), _SAMPLE_WORDS)]


def _other_samples(words: list[bytes], present: str) -> dict[str, str]:
    """Maps each other usual encoding that any of the words fits to how those read in it."""
    samples = {}
    for encoding in USUAL_ENCODINGS:
        readings = (word.decode(encoding, "replace") for word in words)
        sample = " ".join(each for each in readings if "\ufffd" not in each)
        if sample and encoding != present:
            samples[display_name(encoding)] = printable(sample[:_SAMPLE_LENGTH])
    return samples
