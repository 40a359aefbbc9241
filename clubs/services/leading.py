"""Founding a club, and what its leaders say and set."""

from django.db import transaction
from django.http import Http404

from accounts import nicks, rate_limits
from accounts.models import Club, User
from accounts.models.club import Role
from chat import services as chat
from chat.models import Line
from clubs import notifications
from clubs.limits import MAX_ANNOUNCEMENTS
from clubs.models import Announcement
from clubs.refusals import ClubRefusal
from clubs.services import members
from clubs.services.locking import lock_as_leader

_TEXTS = ("name", "description")


@transaction.atomic
def found(founder: User, **fields: object) -> Club:
    _check_not_muted(founder)
    members.check_room_for_club(founder)
    rate_limits.hit("clubs", str(founder.pk))
    club = Club(**fields)
    _save(club)
    club.memberships.create(user=founder, role=Role.LEADER)
    return club


@transaction.atomic
def edit(club_id: str, leader: User, **fields: object) -> None:
    club = lock_as_leader(club_id, leader)
    if any(fields[name] != getattr(club, name) for name in _TEXTS):
        _check_not_muted(leader)
    for name, value in fields.items():
        setattr(club, name, value)
    _save(club)


@transaction.atomic
def announce(club_id: str, leader: User, text: str) -> Announcement:
    club = lock_as_leader(club_id, leader)
    _check_not_muted(leader)
    rate_limits.hit("announcements", club.pk)
    announcement = club.announcements.create(author=leader, text=text)
    oldest = club.announcements.order_by("-pk").values_list("pk", flat=True)[MAX_ANNOUNCEMENTS:]
    club.announcements.filter(pk__in=list(oldest)).delete()
    notifications.tell_of_announcement(announcement)
    return announcement


@transaction.atomic
def delete_announcement(club_id: str, leader: User, announcement: int) -> None:
    club = lock_as_leader(club_id, leader)
    club.announcements.filter(pk=announcement).delete()


@transaction.atomic
def remove_line(club_id: str, leader: User, line: int) -> None:
    if not Line.objects.filter(pk=line, chat=lock_as_leader(club_id, leader).room).exists():
        raise Http404
    chat.remove(line)


def _save(club: Club) -> None:
    club.search_key = nicks.search_key(club.name)
    club.save()


def _check_not_muted(user: User) -> None:
    if user.is_muted:
        raise ClubRefusal("muted")
