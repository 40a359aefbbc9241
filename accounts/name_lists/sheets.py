"""From pasted text, a CSV file or an XLSX file to rows of cells."""

import csv
import re
import unicodedata
import warnings
from collections.abc import Iterable
from io import BytesIO, StringIO
from itertools import islice
from typing import NamedTuple
from zipfile import ZipFile

from charset_normalizer import from_bytes

from kropki.sentences import Sentence, gettext_noop, printable

MAX_FILE_BYTES = 1024 * 1024
MAX_UNPACKED_BYTES = 20 * 1024 * 1024
MAX_ROWS = 1000
_MAX_COLUMNS = 60
_MAX_SHEETS = 30
_MAX_CELL_LENGTH = 300

# The library settles on clean UTF-8 at once only if it was allowed to try ASCII too.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1250", "cp1251"]
# Excel writes and obeys this line.
_SEPARATOR_LINE = re.compile(r"\Asep=.\s*?\n")

_OLD_OFFICE = gettext_noop(
    "This is an old .xls or .doc file, or one with a password. "
    "Save it as XLSX or CSV, or paste the names."
)
_OPEN_DOCUMENT = gettext_noop(
    "This is an OpenDocument file, such as .ods. Save it as XLSX or CSV, or paste the names."
)
_DOCUMENT = gettext_noop("This is a %(kind)s document. Copy the names from it, and paste them.")
_NO_LIST = gettext_noop("This is not a CSV, XLSX or text file, or it is damaged. Paste the names.")
_TOO_LARGE = gettext_noop(
    "This file is too large for a list of names. Keep only the names in it, or paste them."
)
_TOO_LONG = gettext_noop("This list has over %(rows)d rows. Keep only the names that you need.")


class UnreadableList(ValueError):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self.sentence = sentence


class Row(NamedTuple):
    number: int
    cells: list[str]
    """At least one is not empty."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def __str__(self) -> str:
        return " ".join(filter(None, self.cells))


class Sheet(NamedTuple):
    rows: list[Row]
    title: str = ""
    encoding: str = ""


def sheet_of_text(text: str) -> Sheet:
    """Raises `UnreadableList`."""
    lines = _SEPARATOR_LINE.sub("", "\n".join(text.splitlines()).removeprefix("\ufeff"))
    delimiter = max("\t;,", key=lambda sign: sum(sign in line for line in lines.split("\n")))
    try:
        table = list(csv.reader(StringIO(lines), delimiter=delimiter, strict=True))
    except csv.Error:
        # Typed by hand, with a quotation mark that is no part of CSV.
        table = [line.split(delimiter) for line in lines.split("\n")]
    return Sheet(_rows(table))


def sheets_of_file(data: bytes) -> list[Sheet]:
    """The one that was open comes first. Raises `UnreadableList`. Call it in a child process."""
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableList(Sentence(_TOO_LARGE))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableList(Sentence(_OLD_OFFICE))
    if data.startswith(b"PK\x03\x04"):
        return _sheets_of_archive(data)
    for start, kind in ((b"%PDF", "PDF"), (b"{\\rtf", "RTF"), (b"<", "HTML/XML")):
        if data.lstrip(b"\xef\xbb\xbf \r\n").startswith(start):
            raise UnreadableList(Sentence(_DOCUMENT, kind=kind))
    # A list of names is too short and too odd to pass for a language: only rank the candidates.
    # What is valid as UTF-8 is UTF-8, however odd.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None or "\0" in str(best):
        raise UnreadableList(Sentence(_NO_LIST))
    return [sheet_of_text(str(best))._replace(encoding=best.encoding)]


def _sheets_of_archive(data: bytes) -> list[Sheet]:
    try:
        entries = {entry.filename: entry.file_size for entry in ZipFile(BytesIO(data)).infolist()}
        if "word/document.xml" in entries:
            raise UnreadableList(Sentence(_DOCUMENT, kind="Word"))
        if "content.xml" in entries:
            raise UnreadableList(Sentence(_OPEN_DOCUMENT))
        # `zipfile` reads no more of an entry than its stated size.
        if sum(entries.values()) > MAX_UNPACKED_BYTES:
            raise UnreadableList(Sentence(_TOO_LARGE))
        # Its warnings quote cells, and would put them in the log.
        with warnings.catch_warnings(action="ignore"):
            return _sheets_of_workbook(data)
    except UnreadableList:
        raise
    except Exception:
        # A damaged workbook makes openpyxl raise errors of almost every class.
        raise UnreadableList(Sentence(_NO_LIST)) from None


def _sheets_of_workbook(data: bytes) -> list[Sheet]:
    # Imported here, so that only the child process pays for it.
    from openpyxl import load_workbook

    workbook = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    visible = [each for each in workbook.worksheets if each.sheet_state == "visible"]
    sheets = []
    for each in sorted(visible, key=lambda each: each is not workbook.active)[:_MAX_SHEETS]:
        # Some programs state a wrong size, and rows past it would be lost.
        each.reset_dimensions()
        table = each.iter_rows(max_col=_MAX_COLUMNS, values_only=True)
        sheets.append(Sheet(_rows(table), tidy(each.title)))
    return sheets


def _rows(table: Iterable[Iterable[object]]) -> list[Row]:
    filled = (
        Row(number, cells)
        for number, values in enumerate(table, 1)
        if any(values) and any(cells := [tidy(value) for value in islice(values, _MAX_COLUMNS)])
    )
    rows = list(islice(filled, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise UnreadableList(Sentence(_TOO_LONG, rows=MAX_ROWS))
    return rows


def tidy(value: object) -> str:
    """One line, with single spaces and nothing invisible."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value)[:_MAX_CELL_LENGTH])
    return " ".join(filter(None, map(printable, text.split())))
