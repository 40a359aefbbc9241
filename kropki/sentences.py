"""Sentences for people, kept as a template and its values so that the site can translate them."""

from __future__ import annotations

from collections.abc import Callable


def gettext_noop(template: str) -> str:
    """Marks a template for gettext's extractor."""
    return template


def printable(text: str) -> str:
    """Without control codes, which PostgreSQL and XML refuse and a terminal would obey."""
    return "".join(filter(str.isprintable, text))


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "\N{MINUS SIGN}")


class Sentence:
    def __init__(self, template: str, **values: object) -> None:
        self._template = template
        self._values = values

    def say(self, translate: Callable[[str], str]) -> str:
        return translate(self._template) % {
            name: value.say(translate) if isinstance(value, Sentence) else value
            for name, value in self._values.items()
        }

    def __str__(self) -> str:
        return self.say(gettext_noop)
