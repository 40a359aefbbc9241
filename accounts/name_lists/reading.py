"""Finds the names in a list, and says what it was not sure of."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import mode

from accounts.name_lists import cells
from accounts.name_lists.cells import Heading
from accounts.name_lists.sheets import Row, Sheet, UnreadableList, sheet_of_text, sheets_of_file
from kropki.sentences import Sentence, gettext_noop

_LEFT_OUT = gettext_noop("“%(text)s” does not look like a name, and was left out.")
_MAY_BE_TITLE = gettext_noop("“%(text)s” may be a title or a note. Delete it if it is not a name.")
_NO_NAME = gettext_noop("Row %(row)d has no name, and was left out.")
_UNKNOWN_COLUMNS = gettext_noop(
    "It is not clear which columns hold the names. Check how “%(text)s” was read."
)
_ONE_LINE = gettext_noop("The names were on one line. Check how they were divided.")
_PRIVATE_PART = gettext_noop("A date, an address or a number beside “%(text)s” was left out.")
_GARBLED = gettext_noop(
    "Letters may be wrong, as in “%(text)s”. Correct them, or paste the names from the spreadsheet."
)
_OTHER_SHEETS = gettext_noop(
    "The file has several sheets, and only “%(text)s” was read. For another, paste its names."
)
_MAX_QUOTED = 80
_MAX_NAME_WORDS = 5


@dataclass
class NameList:
    names: list[str] = field(default_factory=list)
    doubts: list[Sentence] = field(default_factory=list)
    """If there is one, a person must check the names before they are used."""
    left_out: list[str] = field(default_factory=list)
    """The texts that a doubt says were left out. Whoever types one in again means it."""
    has_header: bool = False

    def doubt(self, template: str, text: object) -> None:
        self.doubts.append(Sentence(template, text=str(text)[:_MAX_QUOTED]))


def read_text(text: str, checked: Collection[str] = ()) -> NameList:
    """Lines that a person has `checked` raise no doubt again. Raises `UnreadableList`."""
    return _Reader(sheet_of_text(text), checked).read()


def read_file(data: bytes) -> NameList:
    """Raises `UnreadableList`."""
    sheets = sheets_of_file(data)
    found = [(sheet, read) for sheet in sheets if (read := _Reader(sheet).read()).names]
    if not found:
        return NameList()
    sheet, best = max(found, key=lambda each: each[1].has_header)
    if len(found) > 1:
        best.doubt(_OTHER_SHEETS, sheet.title)
    return best


def list_or_fault(read: Callable[[], NameList]) -> NameList | Sentence:
    """For a child process, which an exception would end."""
    try:
        return read()
    except UnreadableList as error:
        return error.sentence


class _Reader:
    def __init__(self, sheet: Sheet, checked: Collection[str] = ()) -> None:
        self._sheet, self._checked, self._found = sheet, checked, NameList()
        self._rows = list(sheet.rows)

    def read(self) -> NameList:
        header = max(self._rows, key=self._weight_as_header, default=None)
        if header and self._weight_as_header(header):
            self._read_under(header)
        else:
            self._read_without_header()
        for name in self._found.names:
            if name not in self._checked and cells.is_garbled(name, self._sheet.encoding):
                self._found.doubt(_GARBLED, name)
                break
        return self._found

    def _weight_as_header(self, row: Row) -> int:
        """A title can be a heading too, such as "Pupils", but the real header has more of them."""
        if str(row) in self._checked or not _name_columns(row):
            return 0
        return sum(1 if each is Heading.PERSON else 2 for each in _headings(row) if each)

    def _read_under(self, header: Row) -> None:
        self._found.has_header = True
        columns, weight = _name_columns(header), self._weight_as_header(header)
        above = [row for row in self._rows if row.number < header.number]
        below = [row for row in self._rows if row.number > header.number]
        rows = self._without_closing([row for row in below if not self._weight_as_header(row)])
        if _has_split_names(header, rows):
            columns = [*columns, len(header.cells)]
        named = [row for row in above if all(cells.name_in(row.cell(each)) for each in columns)]
        # One line above a header is its title, unless the header might itself be a name.
        if len(lost := [row for row in named if not _is_note(row)]) >= min(2, weight):
            for row in lost:
                self._leave_out(" ".join(_texts(row)))
        parts = {row.number: [row.cell(column) for column in columns] for row in rows}
        self._take(rows, parts)
        if self._found.names and self._may_lack_a_column(header, columns, rows):
            self._found.doubt(_UNKNOWN_COLUMNS, self._found.names[0])

    def _may_lack_a_column(self, header: Row, columns: list[int], rows: list[Row]) -> bool:
        headings = _headings(header)
        taken = {headings[column] for column in columns if column < len(headings)}
        if any(each in taken for at, each in enumerate(headings) if at not in columns):
            return True
        is_half_a_name = mode(" " not in name for name in self._found.names)
        others = (cell for row in rows for at, cell in enumerate(row.cells) if at not in columns)
        return is_half_a_name and any(not cells.is_code(cells.name_in(each)) for each in others)

    def _read_without_header(self) -> None:
        rows = self._without_closing(self._rows)
        texts = {row.number: _texts(row) for row in rows}
        if len(rows) == 1 and len(_name_parts(only := texts[rows[0].number], False)) < len(only):
            self._found.names = [cells.name_in(text) for text in only]
            self._found.doubts.append(Sentence(_ONE_LINE))
            return
        wide = [each for each in texts.values() if len(each) > 1]
        is_in_two = bool(wide) and mode(" " not in each[0] for each in wide)
        parts = {number: _name_parts(each, is_in_two) for number, each in texts.items()}
        self._take(rows, parts)
        unsure = [each for number, each in parts.items() if len(each) < len(texts[number])]
        # A column of a few values, such as "present", holds no part of the names.
        for column in (0, 1):
            if len({each[column] for each in wide}) * 3 <= len(wide):
                unsure += [each for each in parts.values() if len(each) > 1]
        if unsure:
            self._found.doubt(_UNKNOWN_COLUMNS, _joined(unsure[0]))

    def _without_closing(self, rows: list[Row]) -> list[Row]:
        end = len(rows)
        while end and (self._is_closing(rows[end - 1]) or not _texts(rows[end - 1])):
            end -= 1
        # Rows of mere data stay, to be pointed out, unless they are under the totals.
        while end < len(rows) and not self._is_closing(rows[end]):
            end += 1
        return rows[:end]

    def _is_closing(self, row: Row) -> bool:
        text = str(row)
        # In a bare list, "Teacher Nowak" may be playing too.
        is_clear = self._found.has_header or any(sign in ":_" or sign.isdigit() for sign in text)
        is_closing = is_clear and cells.is_closing(text) and not _is_numbered(row)
        return is_closing and cells.name_in(text) not in self._checked

    def _take(self, rows: list[Row], parts: dict[int, list[str]]) -> None:
        """Takes each row's name from its `parts`."""
        names = {number: _joined(each) for number, each in parts.items()}
        odd = _odd_rows([row for row in rows if names[row.number]], names, self._found.has_header)
        for row in rows:
            name = names[row.number]
            if name in self._checked:
                self._found.names.append(name)
            elif not name:
                self._note_nameless(row)
            elif _is_note(row, name):
                self._leave_out(name)
            else:
                self._found.names.append(name)
                if any(map(cells.has_private_part, parts[row.number])):
                    self._found.doubt(_PRIVATE_PART, name)
                elif row in odd:
                    self._found.doubt(_MAY_BE_TITLE, name)

    def _note_nameless(self, row: Row) -> None:
        if texts := _texts(row):
            self._leave_out(cells.name_in(texts[0]))
        elif cells.has_private_part(str(row)):
            self._found.doubts.append(Sentence(_NO_NAME, row=row.number))

    def _leave_out(self, text: str) -> None:
        self._found.left_out.append(text)
        self._found.doubt(_LEFT_OUT, text)


def _headings(row: Row) -> list[Heading | None]:
    return [cells.heading_of(cell) for cell in row.cells]


def _name_columns(header: Row) -> list[int]:
    """The first column under each heading of a name, from left to right."""
    headings = _headings(header)
    found = set(headings) - {None, Heading.NUMBER}
    if {Heading.FIRST_NAME, Heading.SURNAME} <= found:
        found.discard(Heading.NAME)
    if len(found) > 1:
        found.discard(Heading.PERSON)
    return sorted(headings.index(heading) for heading in found)


def _has_split_names(header: Row, rows: list[Row]) -> bool:
    """Whether the last heading has names such as "Kowalska, Anna" under it, cut at the comma."""
    width = len(header.cells)
    is_last = _name_columns(header) == [width - 1]
    return is_last and any(len(row.cells) == width + 1 and row.cells[-1] for row in rows)


def _texts(row: Row) -> list[str]:
    """The cells that could be a name, or part of one."""
    texts = [cell for cell in row.cells if cells.name_in(cell)]
    return [cell for cell in texts if not cells.is_code(cells.name_in(cell))] or texts[:1]


def _name_parts(texts: list[str], is_in_two: bool) -> list[str]:
    """Those of a row's texts that make up its name, in a list with no header."""
    names = [cells.name_in(text) for text in texts]
    if len(names) < 2 or any(word.isdecimal() for word in names[1].split()):
        return texts[:1]
    if len(names) > 2 and cells.is_patronymic(names[2]):
        return texts[:3]
    return texts[: 2 if is_in_two or " " not in names[0] else 1]


def _joined(parts: list[str]) -> str:
    return " ".join(filter(None, map(cells.name_in, parts)))


def _is_numbered(row: Row) -> bool:
    return cells.is_numbered(next(filter(None, row.cells)))


def _is_note(row: Row, name: str = "") -> bool:
    """Whether its words show that it names nobody. In a numbered row, "List" is a surname."""
    first = next(filter(None, row.cells))
    if cells.heading_of(first) is Heading.NUMBER and len(row.cells) > 1:
        return True
    text = name or str(row)
    return not _is_numbered(row) and (cells.is_title(text) or cells.is_closing(str(row)))


def _odd_rows(rows: list[Row], names: dict[int, str], has_header: bool) -> list[Row]:
    """Those before and after the rest that lack what the rest have, as a title or a note would."""

    def is_wide(row: Row) -> bool:
        return sum(map(bool, row.cells)) > 1

    def has_only_words(row: Row) -> bool:
        return not any(map(cells.is_code, names[row.number].split()))

    odd = [row for row in rows if len(names[row.number].split()) > _MAX_NAME_WORDS]
    if len(rows) < 3:
        return odd
    if sum(map(_is_numbered, rows)) * 2 > len(rows):
        odd += takewhile(lambda row: not _is_numbered(row), reversed(rows))
    if has_header:
        return odd
    for has_it in (_is_numbered, is_wide, has_only_words):
        if sum(map(has_it, rows)) * 2 > len(rows):
            odd += rows[: [*map(has_it, rows)].index(True)]
    first, second, last = rows[0].number, rows[1].number, rows[-1].number
    # The only empty row of the list is under its first.
    if second > first + 1 and last - second == len(rows) - 2:
        odd.append(rows[0])
    return [row for row in odd if not _is_numbered(row)]
