"""Messages for users, kept as a template and its values so that the site can translate them."""

from __future__ import annotations

from collections.abc import Callable


def gettext_noop(template: str) -> str:
    """Marks a template for gettext's extractor."""
    return template


def printable(text: str) -> str:
    """Removes control codes, which PostgreSQL and XML refuse and a terminal would obey."""
    return "".join(filter(str.isprintable, text))


def signed(number: int) -> str:
    """Formats a number with a plus sign or a typographic minus sign."""
    return f"{number:+d}".replace("-", "\N{MINUS SIGN}")


class Sentence:
    """A gettext template and its values, which may be of this class too. `str` gives English."""

    def __init__(self, template: str, *positional: object, **named: object) -> None:
        self._template = template
        self._positional = positional
        self._named = named

    def render(self, translate: Callable[[str], str]) -> str:
        """Returns the text, with each template passed through `translate`, such as `gettext`."""

        def rendered(value: object) -> object:
            return value.render(translate) if isinstance(value, Sentence) else value

        named = {name: rendered(value) for name, value in self._named.items()}
        return translate(self._template) % (tuple(map(rendered, self._positional)) or named)

    def __str__(self) -> str:
        return self.render(gettext_noop)

    def __repr__(self) -> str:
        return f"Sentence({str(self)!r})"
