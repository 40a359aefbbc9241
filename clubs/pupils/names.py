"""Pupils' real names. Only pages for the class's teachers may show them."""

import re
import unicodedata
from collections.abc import Iterable

from django.db.models import QuerySet

from accounts.models import Club, User
from clubs.pupils.models import Pupil

# Each of the site's languages finds its own alphabet's order in this one.
_ALPHABET = "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźżабвгґдеєжзиіїйклмнопрстуфхцчшщъыьэюя"  # noqa: RUF001
_RANKS = {letter: rank for rank, letter in enumerate(_ALPHABET)}


def real_names(club: Club) -> dict[int, str]:
    """Maps each pupil's id to their real name, or else their nick, in alphabetical order."""
    pupils = club.pupils.order_by("pk").values_list("pk", "pupil__real_name", "nick")
    return _by_name((pk, real_name or nick) for pk, real_name, nick in pupils)


def of_users(users: QuerySet[User]) -> dict[int, str]:
    """In alphabetical order, for `real_names_for`, which checks that the reader teaches them."""
    return _by_name(Pupil.objects.filter(user__in=users).values_list("user", "real_name"))


def _by_name(names: Iterable[tuple[int, str]]) -> dict[int, str]:
    return dict(sorted(names, key=lambda each: _sort_key(each[1])))


def _sort_key(name: str) -> list[list[int]]:
    """Puts Łukasz after Lucyna, Émile with E, and Pupil 2 before Pupil 10."""
    words = re.findall(r"\d+|[^\W\d_]+", re.sub("['’]", "", name.lower()))
    return [[-1, int(word)] if word.isdecimal() else [*map(_rank, word)] for word in words]


def _rank(letter: str) -> int:
    base = letter if letter in _RANKS else unicodedata.normalize("NFD", letter)[0]
    return _RANKS.get(base, len(_RANKS) + ord(base))
