"""Lists of names as teachers have them. Every name here is made up."""

from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from accounts.name_lists.reading import NameList, read_file, read_text
from accounts.name_lists.sheets import UnreadableList

POLISH = ["Anna Kowalska", "Łukasz Żółć", "Jan Nowak"]
BY_SURNAME = ["Kowalska Anna", "Żółć Łukasz", "Nowak Jan"]
RUSSIAN = ["Иванова Анна", "Петров Пётр"]
UKRAINIAN = ["Ґудзь Мар'яна", "Шевчук Євген"]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(output := BytesIO())
    return output.getvalue()


def archive(name, content=b"<a/>"):
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return output.getvalue()


@pytest.mark.parametrize(
    "names",
    [
        POLISH,
        RUSSIAN,
        ["Ala"],
        ["Ala", "Ola", "Jan Nowak", "Li"],
        [f"Pupil {number}" for number in range(1, 41)],
        ["Pupil A", "Pupil I", "Pupil N", "First Pupil", "Uczeń 07", "Child12", "P1"],
        ["Anna Nowak-Kowalska", "Seán O'Brien", "Anna K.", '"Ania" Nowak', "李明"],
        ["=1+1", "=SUM(A1)", "+Ala", "-Ola", "@Ela", "<b>Ula</b>"],
    ],
)
def test_a_clean_list_is_taken_as_it_is(names):
    assert read_text("\r\n".join(names)) == NameList(names)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1. Anna Kowalska\n2) Łukasz Żółć\n\n3 Jan Nowak\n4.\n", POLISH),
        ("- Anna  Kowalska,\n- Łukasz\u00a0Żółć,\n- Jan Nowak\u200b", POLISH),
        ("Kowalska, Anna\nŻółć, Łukasz\nNowak, Jan", BY_SURNAME),
        ("Name\nKowalska, Anna\nŻółć, Łukasz\nNowak, Jan", BY_SURNAME),
        ('Lp.,Uczeń\n1,"Kowalska, Anna"\n2,"Żółć, Łukasz"\n3,"Nowak, Jan"', BY_SURNAME),
        ("1\tAnna\tKowalska\t4b\n2\tŁukasz\tŻółć\t4b\n3\tJan\tNowak\t4b", POLISH),
        ("Anna Kowalska;a@example.org;1.02.2017\nŁukasz Żółć;;2 maja 2017\nJan Nowak;;", POLISH),
        (
            "Lista uczniów klasy 4b\t\t\nRok szkolny 2026/27\n\n"
            "Lp.\tNazwisko\tImię\tPESEL\tImię ojca\n"
            "1.\tKowalska\tAnna\t17210112345\tAdam\n\t\t\n2.\tŻółć\tŁukasz\n3.\tNowak\tJan\n4.\t\t\n"
            "\tRazem:\t3\nWychowawca: Ewa Przykładowa",
            BY_SURNAME,
        ),
        ("sep=;\nImie i nazwisko ucznia;Klasa\n" + ";4b\n".join(POLISH), POLISH),
        ("Pupils\nName,Surname\nAnna,Kowalska\nŁukasz,Żółć\nName,Surname\nJan,Nowak", POLISH),
        ("first_name,LastName,Town\nAnna,Kowalska,A\nŁukasz,Żółć,B\nJan,Nowak,C\nTotal,3", POLISH),
        ("№ п/п;Ф.И.О. ученика\n1;Иванова Анна\n2;Петров Пётр\nИтого: 2", RUSSIAN),
        ("Фамилия\tИмя\tОтчество\nИванова\tАнна\tИльинична", ["Иванова Анна Ильинична"]),
        ("Иванова\tАнна\tПетровна", ["Иванова Анна Петровна"]),
        ("№;Прізвище;Ім’я\n1;Ґудзь;Мар'яна\n2;Шевчук;Євген\nПідпис ______", UKRAINIAN),
        ("Прізвище, ім'я, по батькові\nҐудзь Мар'яна\nШевчук Євген", UKRAINIAN),
        ("ПІБ\nҐудзь Мар'яна\nШевчук Євген", UKRAINIAN),
        ("Name\nAnna Kowalska\n\nŁukasz Żółć\nJan Nowak", POLISH),
        ("Sowy\nLp. Nazwisko i imię\n1 Kowalska Anna\n2 Żółć Łukasz\n3 Nowak Jan", BY_SURNAME),
        ("1. Ola List\n2. Jan Data", ["Ola List", "Jan Data"]),
    ],
)
def test_a_list_that_can_mean_only_one_thing_gives_no_doubt(text, names):
    found = read_text(text)
    assert (found.names, found.doubts) == (names, [])


@pytest.mark.parametrize(
    ("text", "names", "cause"),
    [
        ("Klasa 4b\nAla\nOla", ["Ala", "Ola"], "“Klasa 4b” does not look like a name"),
        ("Ala\nChłopcy:\nJan", ["Ala", "Jan"], "“Chłopcy:” does not look like a name"),
        ("Sowy\n\nAla\nOla", ["Sowy", "Ala", "Ola"], "“Sowy” may be a title"),
        ("Sowy\n1. Ala\n2. Ola", ["Sowy", "Ala", "Ola"], "“Sowy” may be a title"),
        ("4b\nAla\nOla", ["4b", "Ala", "Ola"], "“4b” may be a title"),
        ("Nr;Vorname\n1;Ala\n2;Ola", ["Ala", "Ola"], "does not look like a name"),
        ("Ala\nOla\nName\nJan", ["Jan"], "“Ala” does not look like a name"),
        ("Ala Nowak\tRadom\nJan Lis\tŁódź", ["Ala Nowak", "Jan Lis"], "which columns"),
        ("Ala\nPlayer\nJan", ["Jan"], "“Ala” does not look like a name"),
        ("Ala\nTeacher Nowak", ["Ala"], "“Teacher Nowak” does not look like a name"),
        ("Imię;Nazw.\nAla;Nowak", ["Ala"], "which columns"),
        ("Name;Name\nAla Lis;Jan Lis", ["Ala Lis"], "which columns"),
        ("Ala;tak\nOla;tak\nEla;tak", ["Ala tak", "Ola tak", "Ela tak"], "which columns"),
        ("Ala, Ola, Jan Nowak", ["Ala", "Ola", "Jan Nowak"], "on one line"),
        (
            "Ala Nowak 17210112345\nOla (ola@example.org)",
            ["Ala Nowak", "Ola"],
            "beside “Ala Nowak”",
        ),
        ("Name;Born\nAla;1.02.2017\n;2.02.2017", ["Ala"], "Row 3 has no name"),
        ("Micha? Nowak\nAla", ["Micha? Nowak", "Ala"], "Letters may be wrong"),
    ],
)
def test_an_ambiguous_list_names_its_cause_and_is_taken_once_checked(text, names, cause):
    found = read_text(text)
    assert found.names == names
    assert cause in str(found.doubts[0])
    corrected = [*found.left_out, *found.names]
    assert read_text("\n".join(corrected), checked=corrected) == NameList(corrected)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((POLISH, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250")),
        (["Ala 👩 ✅"], "utf-8"),
        (RUSSIAN, "cp1251"),
        (UKRAINIAN, "cp1251"),
    ],
)
def test_a_file_is_read_in_its_encoding(names, encoding):
    rows = [f"{number};{name}\r\n" for number, name in enumerate(names, 1)]
    assert read_file("".join(rows).encode(encoding)) == NameList(names)


@pytest.mark.parametrize(
    "data", ["Śliwa Jaś\nBąk Ala".encode("iso8859-2"), "Иванова Анна".encode("cp866")]
)
def test_a_guess_at_the_encoding_that_gives_odd_letters_is_shown_back(data):
    assert "Letters may be wrong" in str(read_file(data).doubts[0])


def test_a_workbook_gives_its_names_and_nothing_else():
    rows = [[None, "Klasa 4b"], [], [None, "Lp.", "Imię", "Nazwisko", "Data urodzenia"]]
    rows += [[None, 1.0, *name.split(), date(2017, 2, 1)] for name in POLISH]
    found = read_file(workbook(empty=[], pupils=rows, hidden=[["Ola"]]))
    assert found == NameList(POLISH, has_header=True)


def test_of_several_sheets_one_with_a_header_is_read_and_shown_back():
    found = read_file(workbook(notes=[["Zebranie w maju"]], b=[["Name"], ["Ala"]]))
    assert found.names == ["Ala"]
    assert "only “b” was read" in str(found.doubts[0])


UNREADABLE = {
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100),
    "OpenDocument": archive("content.xml"),
    "Word": archive("word/document.xml"),
    "PDF": b"%PDF-1.7\n",
    "HTML": b"<html><table>",
    "is not a CSV": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1",
    "damaged": workbook(a=[["Ala"]])[:-300],
    "is too large": archive("xl/sharedStrings.xml", bytes(21 * 1024 * 1024)),
    "too large": b"Ala\n" * 300_000,
    "over 1000 rows": b"Ala\n" * 1001,
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_file_that_cannot_be_read_says_why(cause):
    with pytest.raises(UnreadableList, match=cause):
        read_file(UNREADABLE[cause])


PIECES = ["Ala", "Name", "Imię", "Lp.", "Razem", "1", "1.", "17210112345", *'\n\n\t;," \0']


@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join))
def test_no_list_gives_an_empty_name_or_a_private_number(text):
    assert all(name and "17210112345" not in name for name in read_text(text).names)
