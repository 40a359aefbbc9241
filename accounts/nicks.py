"""What a nick may be, and when two nicks are the same."""

import re
import unicodedata

from anyascii import anyascii
from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _

GUEST_MARK = "*"
BOT_MARK = "[BOT] "
"""In front, where no narrow column cuts it off. No nick can hold a bracket."""
MIN_LENGTH = 2
MAX_LENGTH = 20

_LATIN, _CYRILLIC = "A-Za-zÀ-ÖØ-öø-ž", "Ѐ-џҐґ"
_LETTER_OR_DIGIT = f"0-9{_LATIN}{_CYRILLIC}"
# Keyboards differ in which they give. The typographic one means nothing to HTML, a URL or a shell.
_APOSTROPHE = "\N{RIGHT SINGLE QUOTATION MARK}"
_APOSTROPHES = str.maketrans(
    dict.fromkeys("'`\N{MODIFIER LETTER APOSTROPHE}\N{LEFT SINGLE QUOTATION MARK}", _APOSTROPHE)
)
_NICK = re.compile(f"[{_LETTER_OR_DIGIT}][{_LETTER_OR_DIGIT}{_APOSTROPHE}_. -]*")
# The Latin letters that pass for another, in one case or the other.
_LOOK_ALIKES = str.maketrans("ıİĸðÐ", "iikđđ")


def marked(nick: str, is_bot: bool) -> str:
    """A nick as people are shown it."""
    return BOT_MARK + nick if is_bot else nick


def normalised(nick: str) -> str:
    return unicodedata.normalize("NFKC", nick).translate(_APOSTROPHES).strip()


def key_of(nick: str) -> str:
    """A user is found by this. It ignores case, a bot's mark, and how signs were typed."""
    return normalised(nick).removeprefix(BOT_MARK).translate(_LOOK_ALIKES).casefold()


def skeleton_of(nick: str) -> str:
    """A key that is equal for nicks that look alike by Unicode's confusables (UTS 39)."""
    # Case is folded between two passes. Folded first, I would no longer pass for l. Folded last,
    # M would not meet the rn that m becomes.
    return _skeleton(key_of(_skeleton(normalised(nick))))


def search_key(name: str) -> str:
    """A nick or a name in plain lower-case letters, so that "lukasz" finds Łukasz."""
    return " ".join(anyascii(name).lower().lstrip(GUEST_MARK).split())


def member_nick(typed: str) -> str:
    """The nick as it is stored. Raises `ValidationError` if no member may have it."""
    nick = normalised(typed)
    if nick.startswith(GUEST_MARK):
        raise ValidationError(_("Only a guest's nick starts with *."))
    if not MIN_LENGTH <= len(nick) <= MAX_LENGTH:
        limits = {"shortest": MIN_LENGTH, "longest": MAX_LENGTH}
        raise ValidationError(_("A nick has %(shortest)d to %(longest)d characters.") % limits)
    if not _NICK.fullmatch(nick):
        raise ValidationError(
            _("Use Latin or Cyrillic letters, digits, spaces and _ . - ’ and start with no sign.")
        )
    if re.search(f"[{_LATIN}]", nick) and re.search(f"[{_CYRILLIC}]", nick):
        raise ValidationError(_("Use Latin or Cyrillic letters, but not both."))
    if "  " in nick:
        raise ValidationError(_("Put only one space between words."))
    if _is_reserved(nick):
        raise ValidationError(_("That nick is taken. Choose another."))
    return nick


def guest_nick(typed: str) -> str:
    """Like `member_nick`, with the star in front, whether or not it was typed."""
    return GUEST_MARK + member_nick(normalised(typed).lstrip(GUEST_MARK))


def computer_names() -> list[str]:
    """What the computer opponent is called, in each of the site's languages."""
    names = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            names.append(_("Computer"))
    return names


def _is_reserved(nick: str) -> bool:
    return any(
        key_of(nick) == key_of(name) or skeleton_of(nick) == skeleton_of(name)
        for name in computer_names()
    )


def _skeleton(text: str) -> str:
    """The skeleton of UTS 39. The library has the table of confusables, but no skeleton."""
    prototypes = map(_prototype_of, unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFD", "".join(prototypes))


def _prototype_of(character: str) -> str:
    # The table runs both ways. A prototype lists all its look-alikes, and each of them lists only
    # the prototype. Of a mere pair, take the one spelt out in parts, or else the lower code point.
    candidates = [character, *_look_alikes_of(character)]
    return min(candidates, key=lambda each: (-len(_look_alikes_of(each)), -len(each), each))


def _look_alikes_of(text: str) -> list[str]:
    return [entry["c"] for entry in confusables_data.get(text, ())]
