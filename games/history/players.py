"""Whom a name in the history's filters means: users, players of imported games, or the computer."""

import re
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.nicks import computer_names, search_key
from accounts.pupils import people_known_to, player_named
from games.models import Import, Seat

MAX_MATCHES = 10


class Player(NamedTuple):
    """The users, imported names and computer levels that a filter matches. Falsy if none."""

    user_ids: tuple[int, ...] = ()
    imported_names: tuple[str, ...] = ()
    computer_levels: tuple[int, ...] = ()
    own_imported_names: tuple[str, ...] = ()
    """Names that count only in the viewer's own imports."""

    def __bool__(self) -> bool:
        return any((self.user_ids, self.imported_names, self.computer_levels))

    @classmethod
    def of(cls, user: User) -> "Player":
        return cls(user_ids=(user.pk,))


def exactly(name: str, viewer: User | None) -> Player:
    """Finds the players with exactly this name, in any letter case."""
    alike = _imported_names(viewer, Q(name_key=search_key(name)))
    # Nobody can have one of these words as a nick.
    words = "|".join(re.escape(word.lower()) for word in computer_names())
    computer = re.fullmatch(rf"(?:{words})(?:\D{{1,12}}([1-9]))?", name.lower())
    return Player(
        tuple(player_named(name, viewer).values_list("pk", flat=True)),
        tuple(each for each in alike if each.casefold() == name.casefold()),
        () if not computer else (int(computer[1]),) if computer[1] else tuple(range(1, 10)),
    )


def starting_with(prefix: str, viewer: User | None) -> Player:
    """Finds the players whose name, or a word of it, has this prefix, ignoring accents."""
    users, names, is_computer = _matches(prefix, viewer)
    levels = exactly("computer", viewer).computer_levels if is_computer else ()
    return Player(tuple(user.pk for user in users), tuple(names), levels)


def suggestions(prefix: str, viewer: User | None) -> list[str]:
    users, names, is_computer = _matches(prefix, viewer)
    found = {*(str(user) for user in users), *names, *([_("Computer")] if is_computer else [])}
    return sorted(found, key=lambda name: (search_key(name), name))[:MAX_MATCHES]


def _matches(prefix: str, viewer: User | None) -> tuple[list[User], list[str], bool]:
    if not (key := search_key(prefix)):
        return [], [], False
    names = _imported_names(viewer, Q(name_key__startswith=key) | Q(name_key__contains=f" {key}"))
    return (
        User.objects.search(people_known_to(viewer), key, MAX_MATCHES, is_prefix=True),
        list(names[:MAX_MATCHES]),
        search_key(_("Computer")).startswith(key),
    )


def _imported_names(viewer: User | None, condition: Q) -> QuerySet[Seat, str]:
    """Returns the matching players' names from the site's imports and the viewer's own."""
    if viewer and viewer.is_pupil:
        return Seat.objects.none().values_list("name", flat=True)
    imports = Import.objects.filter(Q(importer=None) | Q(importer=viewer), game=OuterRef("game"))
    seats = Seat.objects.with_imported_name().filter(condition, Exists(imports))
    return seats.order_by("name_key", "name").values_list("name", flat=True).distinct()
