"""What a club's members and leaders are told."""

from collections.abc import Callable, Iterable, Sequence

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Club, Membership, User
from accounts.models.club import Role
from clubs.models import Announcement
from notifications.models import Kind, Notification
from notifications.services import Draft, notify_many

# Each news has its text, and the roles of its reader for which it holds.
_NEWS = {
    "admitted": (_("You are now a member of %(club)s."), (Role.MEMBER,)),
    "promoted": (_("You are now a leader of %(club)s."), (Role.LEADER,)),
    "removed": (_("You are no longer in %(club)s."), (Role.REMOVED, None)),
    "declined": (_("Your request to join %(club)s was declined."), (None,)),
    "invited": (_("%(nick)s invites you to teach the class %(club)s."), (Role.INVITED,)),
}


def _with_role(
    notifications: Sequence[Notification], roles_for: Callable[[Notification], Sequence[str | None]]
) -> list[Notification]:
    """Those whose club is open, and whose reader has one of these roles in it."""
    clubs = Club.objects.open().in_bulk({each.data["club"] for each in notifications})
    readers = {each.user_id for each in notifications}
    rows = Membership.objects.filter(club__in=clubs, user__in=readers)
    roles = {(club, user): role for club, user, role in rows.values_list("club", "user", "role")}
    return [
        each
        for each in notifications
        if each.data["club"] in clubs
        and roles.get((each.data["club"], each.user_id)) in roles_for(each)
    ]


def _of_leaders(notifications: Sequence[Notification]) -> list[Notification]:
    return _with_role(notifications, lambda each: [Role.LEADER])


def _still_waiting(notifications: Sequence[Notification]) -> list[Notification]:
    clubs = {each.data["club"] for each in notifications}
    waiting = Membership.objects.filter(club__in=clubs, role=Role.REQUESTED, user__is_banned=False)
    asked = set(waiting.values_list("club", flat=True))
    return [each for each in _of_leaders(notifications) if each.data["club"] in asked]


def _still_announced(notifications: Sequence[Notification]) -> list[Notification]:
    stored = Announcement.objects.only("pk").in_bulk({each.data["id"] for each in notifications})
    of_members = _with_role(notifications, lambda each: [Role.LEADER, Role.MEMBER])
    return [each for each in of_members if each.data["id"] in stored]


def _is_member(user: User) -> bool:
    return not (user.is_guest or user.is_pupil)


def _values(notification: Notification) -> dict[str, object]:
    return {"club": notification.data["name"], "nick": notification.actor_nick}


MEMBERSHIP = Kind(
    "club-membership",
    _("My place in a club or a class"),
    lambda each: _NEWS[each.data["news"]][0] % _values(each),
    holds=lambda found: _with_role(found, lambda each: _NEWS[each.data["news"]][1]),
    is_mailed_by_default=True,
    is_for=_is_member,
)
REQUEST = Kind(
    "club-request",
    _("Requests to join my club"),
    lambda each: _("Someone has asked to join %(club)s.") % _values(each),
    holds=_still_waiting,
    is_mailed_by_default=True,
    is_for=_is_member,
)
ANNOUNCEMENT = Kind(
    "club-announcement",
    _("Announcements in a club or a class"),
    lambda each: _("%(club)s has a new announcement.") % _values(each),
    holds=_still_announced,
    is_for=lambda user: not user.is_guest,
)
SANCTION = Kind(
    "pupil-sanction",
    _("What moderators do about my pupils"),
    lambda each: _("A moderator has warned or sanctioned your pupil %(nick)s.") % _values(each),
    holds=lambda found: [each for each in _of_leaders(found) if each.actor_id],
    is_mailed_by_default=True,
    is_for=_is_member,
)


def tell_of_role(club: Club, user_id: int, news: str, actor: User | None = None) -> None:
    # A class's page does not open for someone who is not in it.
    is_outside = club.is_class and news in ("invited", "removed")
    url = reverse("clubs:list") if is_outside else club.get_absolute_url()
    _tell(MEMBERSHIP, club, [user_id], url, actor, key=timezone.now(), news=news)


def tell_of_request(request: Membership) -> None:
    url = reverse("clubs:manage", args=[request.club_id])
    _tell(REQUEST, request.club, _ids(request.club.leaders()), url, key=request.pk)


def tell_of_announcement(announcement: Announcement) -> None:
    club = announcement.club
    readers = [pk for pk in _ids(club.members()) if pk != announcement.author_id]
    _tell(ANNOUNCEMENT, club, readers, club.get_absolute_url(), id=announcement.pk)


def tell_teachers(pupil: User, sanction_id: int) -> None:
    """Every teacher hears of it, whoever made the account."""
    if club := pupil.classroom:
        _tell(SANCTION, club, _ids(club.leaders()), pupil.get_absolute_url(), pupil, id=sanction_id)


def _ids(users: QuerySet[User]) -> list[int]:
    return list(users.values_list("pk", flat=True))


def _tell(
    kind: Kind,
    club: Club,
    user_ids: Iterable[int],
    url: str,
    actor: User | None = None,
    key: object = "",
    **data: object,
) -> None:
    data |= {"club": club.pk, "name": club.name}
    notify_many(Draft(kind, pk, url, key, actor.pk if actor else None, data) for pk in user_ids)
