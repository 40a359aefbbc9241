"""Why a record is refused, and where."""

from typing import NamedTuple

from kropki.sentences import Sentence, gettext_noop


class Place(NamedTuple):
    """An offset into a file's text. Lines are counted only if a message needs them."""

    text: str
    offset: int

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.text.rfind("\n", 0, self.offset)


class BadRecord(ValueError):
    def __init__(
        self, cause: Sentence, place: Place | None = None, illegal_move: int | None = None
    ) -> None:
        self.sentence = cause
        if place:
            self.sentence = Sentence(
                gettext_noop("Line %(line)d, character %(column)d: %(cause)s"),
                line=place.line,
                column=place.column,
                cause=cause,
            )
        self.illegal_move = illegal_move
        """The number of the move at fault, from 1."""
        super().__init__(str(self.sentence))


def excerpt(text: str) -> str:
    """A piece of a file that is short and plain enough to quote in a message."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text[:40]).strip()
    return f"{plain}…" if len(text) > 40 else plain
