"""Why a record is refused, and where."""

from typing import NamedTuple

from kropki.sentences import Sentence, gettext_noop


class Place(NamedTuple):
    """An offset into a file's text. Lines are counted only if a message needs them."""

    text: str
    offset: int
    origin: tuple[int, int] = (1, 1)
    """The line and character at which `text` begins, if it is a later part of a file."""

    def line_and_column(self) -> tuple[int, int]:
        lf, cr, crlf = (self.text.count(end, 0, self.offset) for end in ("\n", "\r", "\r\n"))
        line_end = max(self.text.rfind(end, 0, self.offset) for end in "\r\n")
        column = self.offset + self.origin[1] if line_end < 0 else self.offset - line_end
        return self.origin[0] + lf + cr - crlf, column

    def locate(self, cause: Sentence) -> Sentence:
        line, column = self.line_and_column()
        template = gettext_noop("Line %(line)d, character %(column)d: %(cause)s")
        return Sentence(template, line=line, column=column, cause=cause)


class BytePlace(NamedTuple):
    """An offset into a binary file, from 0."""

    offset: int

    def locate(self, cause: Sentence) -> Sentence:
        return Sentence(gettext_noop("Byte %(byte)d: %(cause)s"), byte=self.offset, cause=cause)


class BadRecord(ValueError):
    def __init__(
        self,
        cause: Sentence,
        place: Place | BytePlace | None = None,
        illegal_move: int | None = None,
    ) -> None:
        self.sentence = place.locate(cause) if place else cause
        self.illegal_move = illegal_move
        """The number of the move at fault in its own line, from 1."""
        super().__init__(str(self.sentence))


CUT_SHORT = Sentence(gettext_noop("The record is incomplete."))


def excerpt(text: str) -> str:
    """A piece of a file that is short and plain enough to quote in a message."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text[:40]).strip()
    return f"{plain}…" if len(text) > 40 else plain
