"""A pupil's nick, their password, and the secret in their QR code."""

import re
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from accounts.nicks import search_key
from clubs.pupils.words import words_of

_random = secrets.SystemRandom()
# With no 0 and no digit twice, these are the only numbers left that children snigger at.
_JOKES = ("69", "67", "2137")


class Credentials(NamedTuple):
    password: str
    secret: str


def random_nick(language: str, real_name: str, other_nicks: Iterable[str]) -> str:
    """Such as BraveOtter4827: one of about two million, and unlike the name and the others."""
    words, taken = words_of(language), {nick.rstrip("0123456789") for nick in other_nicks}
    name = search_key(real_name)
    # By mere chance, Anna Lis could otherwise be called SzybkiLis.
    adjectives, animals = (
        [word for word in each if search_key(word)[:4] not in name]
        for each in (words.adjectives, words.animals)
    )
    while True:
        stem = _random.choice(adjectives) + _random.choice(animals)
        number = "".join(_random.sample("123456789", 4))
        if stem not in taken and not any(joke in number for joke in _JOKES):
            return stem + number


def derive(seed: str, index: int, language: str) -> Credentials:
    """The same seed gives the same again, so a form that is resent can show the same cards.

    A password has about 30 bits: three of 128 words and three digits, or else nine digits.
    """

    def digest(purpose: str) -> str:
        message = f"{seed} {index} {language}"
        return salted_hmac(f"pupil's {purpose}", message, algorithm="sha256").hexdigest()

    numbers = [str(number) for number in range(100, 1000)]
    words = words_of(language).for_passwords
    rest, parts = int(digest("password"), 16), []
    for choices in (words, words, words, numbers) if words else (numbers,) * 3:
        rest, choice = divmod(rest, len(choices))
        parts.append(choices[choice])
    return Credentials("-".join(parts), digest("card")[:32])


def as_printed(typed_password: str) -> str:
    """Forgives capitals, and spaces or other signs in place of the hyphens."""
    return "-".join(re.findall(r"[a-z]+|[0-9]{1,3}", typed_password.lower()))
