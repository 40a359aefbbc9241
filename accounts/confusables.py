"""The skeleton of Unicode's UTS 39. The library has the table of confusables, but no skeleton."""

import unicodedata

from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]


def skeleton(text: str) -> str:
    """A form of the text that is equal for all texts that look alike."""
    prototypes = map(_prototype_of, unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFD", "".join(prototypes))


def _prototype_of(character: str) -> str:
    # The table runs both ways. A prototype lists all its look-alikes, and each of them lists only
    # the prototype. Of a mere pair, take the one spelt out in parts, or else the lower code point.
    candidates = [character, *_look_alikes_of(character)]
    return min(candidates, key=lambda each: (-len(_look_alikes_of(each)), -len(each), each))


def _look_alikes_of(text: str) -> list[str]:
    return [entry["c"] for entry in confusables_data.get(text, ())]
