"""What one cell of a list holds: a heading, a name, or something else."""
# ruff: noqa: RUF001

from enum import Enum, auto

import regex
from anyascii import anyascii

from accounts.text import is_blank


class Heading(Enum):
    NUMBER = auto()
    FIRST_NAME = auto()
    MIDDLE_NAME = auto()
    SURNAME = auto()
    NAME = auto()
    """The whole name, unless another column has the surname."""
    PERSON = auto()
    """Such as "Pupil". It counts only where no other column has a name."""


def _words(text: str) -> list[str]:
    """In plain Latin letters, so that a heading is found however its signs were typed."""
    return regex.findall(r"[a-z0-9]+", regex.sub(r"['`.]", "", anyascii(text).lower()))


def _phrases(text: str) -> set[str]:
    return {"".join(_words(phrase)) for phrase in text.split(",")}


_PEOPLE = """
    pupil, pupils, pupil's, student, students, student's, child, children, child's, player, players,
    participant, participants, entrant, entrants, uczeń, uczennica, uczniowie, ucznia, uczniów,
    uczennicy, dziecko, dziecka, zawodnik, zawodnika, uczestnik, uczestnika, gracz, gracza, ученик,
    ученики, ученика, учащийся, учащиеся, учащегося, обучающийся, обучающегося, ребёнок, ребенок,
    ребёнка, ребенка, участник, участника, игрок, игрока, учень, учні, учня, учениці, дитина,
    дитини, учасник, учасника, гравець, гравця
"""
_PERSON_WORDS = _phrases(_PEOPLE)
_LINKING_WORDS = _phrases("and, of, the, i, oraz, и, та, і, й, полностью, повністю")
_HEADINGS = {
    phrase: heading
    for heading, phrases in {
        Heading.NUMBER: "lp, nr, no, n, id, number, numer, nr w dzienniku, №п/п, №з/п, п/п, номер",
        Heading.FIRST_NAME: """
            first name, first names, first, given name, given names, forename, forenames, imię,
            imiona, imię (imiona), pierwsze imię, имя, ім'я
        """,
        Heading.MIDDLE_NAME: "middle name, patronymic, drugie imię, отчество, по батькові",
        Heading.SURNAME: """
            surname, surnames, last name, last, family name, nazwisko, nazwiska, фамилия, прізвище
        """,
        Heading.NAME: "name, names, full name, ФИО, ФИ, ПІБ, ПІП, ПІ",
    }.items()
    for phrase in _phrases(phrases)
}
_ANY_NAME_HEADING = "|".join(key for key, each in _HEADINGS.items() if each is not Heading.NUMBER)
_SEVERAL_NAME_HEADINGS = regex.compile(f"(?:{_ANY_NAME_HEADING}){{2,4}}")

_NUMBERING = regex.compile(r"^(?:[#№(]? ?\d{1,3}(?: ?[.):] ?| [-–—] | )(?=\D)|[-–—•*·] |•)")
_PRIVATE = regex.compile(
    r"""
    [^\s@(<]+@[^\s@]+\.\w+                                        # an e-mail address
    | \b\d{1,4}[./-]\w{1,3}[./-]\d{2,4}(?:[ T]\d\d:[\d:]+)?(?:\ ?[rгр]\b\.?)?  # a date
    | \b\d{1,2}\ \p{L}{3,}\.?\ \d{4}(?:\ ?[rгр]\b\.?)?            # with its month in words
    | \+?\b\d(?:[ ()-]{0,2}\d){6,}\b                              # a PESEL, or a telephone number
    """,
    regex.VERBOSE,
)
_NUMBER_OR_RULE = regex.compile(r"[\d\s.,:/+()#№%-]*|[\W_]*")
_CLOSING = regex.compile(
    r"""(?:
    total | signature | signed | teacher | date | razem | ogółem | łącznie | suma | liczba | podpis
    | wychowawca | wychowawczyni | nauczyciel(?:ka)? | dyrektor | sporządziła? | data | итого
    | всего | подпись | учитель | классный | директор | дата | разом | всього | усього | підпис
    | вчитель | класний | кл\.\ ?(?:рук|кер)\w*
    )\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
_TITLE = regex.compile(
    r"""
    \b(?: class | grade | form | year | group | school | club | tournament | list | roster | boys
    | girls | klas[ay] | kl | lista | grup[ay] | szko[łl]\w* | kółko | turniej\w* | uczniów
    | chłopcy | dziewczęta | dziewczynki | класса? | класу? | список | групп?[аыи] | школ[аыи]
    | кружок | гурток | турнир | турнір | мальчики | девочки | хлопці | дівчата )\b
    | \b\d{4}[/–-]\d{2,4}\b | :(?:\s|$) | ^\#
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_PATRONYMIC = regex.compile(r"\w+(?:ич|[вч]на)")
# What a wrong encoding, a program that lacked a letter, or a broken formula leaves in a name.
_GARBLED = regex.compile(
    r"\ufffd|#\p{Lu}|\w\?|\?\w|[ÃÄÅĹĂÐÑ][^\w\s'’.-]|\p{Latin}[±¶¦¬ˇ]|(?:Р[^а-яё ]){2}"
)
# In each of the encodings that are guessed, a word as the site's languages could have it.
_LIKELY_WORD = {
    "cp1250": regex.compile(r"(?!.*[^a-z]{5})[a-ząćęłńóśźż]+"),
    "cp1251": regex.compile(r"[a-z]+|[а-яёєіїґi]+"),
    **dict.fromkeys(("utf_16_le", "utf_16_be"), regex.compile(r"\p{Latin}+|\p{Cyrillic}+")),
}


def heading_of(cell: str) -> Heading | None:
    words = _words(cell)
    if not words:
        return Heading.NUMBER if cell == "#" else None
    if heading := _HEADINGS.get("".join(words)):
        return heading
    if set(words) <= _PERSON_WORDS:
        return Heading.PERSON
    # Copied from a document, a whole header is one cell.
    if len(words) > 1 and _HEADINGS.get(words[0]) is Heading.NUMBER:
        words = words[1:]
    rest = "".join(word for word in words if word not in _PERSON_WORDS | _LINKING_WORDS)
    # "First Pupil" is somebody's sample name.
    if rest in _HEADINGS and rest not in ("first", "last", "n"):
        return _HEADINGS[rest]
    return Heading.NAME if len(words) > 1 and _SEVERAL_NAME_HEADINGS.fullmatch(rest) else None


def is_numbered(cell: str) -> bool:
    return bool(_NUMBERING.match(f"{cell} x")) or cell.replace(".", "", 1).isdecimal()


def name_in(cell: str) -> str:
    """The cell without its numbering, dates, addresses and long numbers. It may be empty."""
    name = _NUMBERING.sub("", _PRIVATE.sub("", cell).strip())
    # With no separator in it, a name that is shown back is read the same again.
    name = " ".join(regex.sub(r"[,;]|\( *\)|< *>", " ", name).split()).rstrip(" -–—")
    return "" if _NUMBER_OR_RULE.fullmatch(name) or is_blank(name) else name


def has_private_part(cell: str) -> bool:
    return bool(_PRIVATE.search(cell))


def is_code(text: str) -> bool:
    """Such as a class's "4b", or a pupil's "S017"."""
    return sum(map(str.isdigit, text)) >= sum(map(str.isalpha, text)) and "=" not in text


def is_patronymic(text: str) -> bool:
    return bool(_PATRONYMIC.fullmatch(text))


def is_closing(text: str) -> bool:
    """Whether it begins as a line of totals or of signatures does."""
    return bool(_CLOSING.match(text))


def is_title(text: str) -> bool:
    return bool(_TITLE.search(text))


def is_garbled(name: str, encoding: str) -> bool:
    likely = _LIKELY_WORD.get(encoding)
    words = regex.findall(r"[^\s\d!-@\[-`{-~’–]+", name.lower())
    return bool(_GARBLED.search(name) or (likely and not all(map(likely.fullmatch, words))))
