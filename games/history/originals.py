"""Who may have an import's own bytes, and how they would read in other encodings."""

import codecs
import re
from itertools import islice
from typing import NamedTuple

from accounts.models import User
from games.models import Game, Import
from kropki.sentences import printable
from kropki.serial import Json
from kropki.sgf.encoding import USUAL_ENCODINGS, display_name

_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_SAMPLE_WORDS = 3
_SAMPLE_LENGTH = 24


class Choice(NamedTuple):
    encoding: str
    sample: str


def may_manage(user: User | None, game: Game) -> bool:
    """A game's link is not enough, since its file may hold a letter or properties not shown."""
    if not user or not game.is_imported:
        return False
    importer_id = game.imported.importer_id
    return importer_id == user.pk if importer_id else user.is_staff


def page_context(user: User | None, game: Game) -> Json:
    if not may_manage(user, game):
        return {}
    original = game.imported
    context: Json = {"manages_import": True, "original": original}
    if words := _sample_words(original):
        context["encoding"] = display_name(original.encoding)
        context["other_encodings"] = _choices(words, original.encoding)
    return context


def _sample_words(original: Import) -> list[bytes]:
    """The first words that another encoding would change. A byte-order mark leaves no doubt."""
    data = original.data
    if not original.encoding or data.startswith(codecs.BOM_UTF8) or b"\0" in data[:8]:
        return []
    return [word[0] for word in islice(_WORD_BEYOND_ASCII.finditer(data), _SAMPLE_WORDS)]


def _choices(words: list[bytes], present: str) -> list[Choice]:
    """The other usual encodings that any of the words fits, each with how those read in it."""
    choices = []
    for encoding in USUAL_ENCODINGS:
        readings = (word.decode(encoding, "replace") for word in words)
        sample = " ".join(each for each in readings if "\ufffd" not in each)
        if sample and encoding != present:
            choices.append(Choice(display_name(encoding), printable(sample[:_SAMPLE_LENGTH])))
    return choices
