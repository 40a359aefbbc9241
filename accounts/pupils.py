"""Whom a pupil may meet, and who may know of one: outside events, only their class."""

from collections.abc import Callable, Collection, Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Club, Membership, User
from kropki.sentences import gettext_noop
from runtime.errors import Refusal
from runtime.id_lists import among

real_name_readers: list[Callable[[QuerySet[User]], Mapping[int, str]]] = []
"""The app that keeps real names adds its reader here, for the apps below it."""


class NotForPupils(Refusal):
    code, status = "not-for-pupils", 403
    text = gettext_noop("This is not part of your class. Ask your teacher if you need it.")


def known_to(viewer_id: int | None, user_column: str = "") -> Q:
    """Filters for the users whose nick the viewer may be shown: all but other classes' pupils."""
    column = f"{user_column}__classroom" if user_column else "classroom"
    is_no_pupil = Q((column, None))
    if viewer_id is None:
        return is_no_pupil
    own_clubs = Membership.objects.held_by(viewer_id).values("club")
    return is_no_pupil | Q((f"{column}__in", own_clubs))


def people_known_to(viewer: User | None) -> QuerySet[User]:
    """Whom a page may find by their nick. For a pupil, that is only their class."""
    if viewer and viewer.is_pupil:
        in_class = Membership.objects.current().filter(club=viewer.classroom_id).values("user")
        return User.objects.filter(Q(pk__in=in_class) | Q(pk=viewer.pk))
    if viewer and viewer.is_staff:
        return User.objects.all()
    return User.objects.filter(known_to(viewer.pk if viewer else None))


def player_named(nick: str, viewer: User | None) -> QuerySet[User]:
    """Empty for a pupil of another class, just as for a nick that nobody has."""
    return people_known_to(viewer) & User.objects.with_nick(nick)


def kept_apart(one_column: str, other_column: str) -> Q:
    """Filters for the rows whose two users may not meet, as `may_meet` has it."""

    def is_outsider(pupil: str, visitor: str) -> Q:
        belongs = Membership.objects.current().filter(
            user=OuterRef(visitor), club=OuterRef(f"{pupil}__classroom")
        )
        return Q(~Exists(belongs), (f"{pupil}__classroom__isnull", False))

    return is_outsider(one_column, other_column) | is_outsider(other_column, one_column)


def may_meet(one: User, other: User) -> bool:
    """Whether they may invite, play and write to each other."""
    return all(
        Membership.objects.held_by(visitor.pk).filter(club=pupil.classroom_id).exists()
        for pupil, visitor in ((one, other), (other, one))
        if pupil.is_pupil
    )


def classrooms_of(user_ids: Collection[int | None]) -> dict[int, str]:
    """Maps the id of each pupil among the users to that of their class."""
    pupils = User.objects.pupils().filter(pk__in=among([*filter(None, user_ids)]))
    return dict(pupils.values_list("pk", "classroom"))


def real_names_for(viewer: User | None, users: QuerySet[User]) -> dict[int, str]:
    """Maps the id of each of these users whom the viewer teaches to their real name, by name."""
    if viewer is None:
        return {}
    taught = users.filter(classroom__in=Club.objects.led_by(viewer.pk))
    return {pk: name for read in real_name_readers for pk, name in read(taught).items() if name}
