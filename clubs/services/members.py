"""Joining and leaving, and who leads. A pupil comes and goes only through `clubs.pupils`."""

from django.db import transaction
from django.db.models import Q
from django.utils.crypto import constant_time_compare

from accounts import rate_limits
from accounts.models import Club, Membership, Relationship, User
from accounts.models.club import Role, membership_changed
from accounts.pupils import kept_apart
from accounts.services import identity
from clubs import notifications
from clubs.limits import MAX_CLUBS_A_MEMBER, MAX_LEADERS, MAX_MEMBERS
from clubs.refusals import ClubRefusal
from clubs.services.locking import lock, lock_as_leader
from games.models import Invitation

_TAKES_A_PLACE = Q(role__in=(Role.LEADER, Role.MEMBER, Role.REQUESTED))


@transaction.atomic
def join(club_id: str, user: User, code: str = "") -> None:
    """Makes the user a member, or asks the leaders to."""
    club = lock(club_id)
    if earlier := club.memberships.filter(user=user).first():
        if earlier.role == Role.REMOVED:
            raise ClubRefusal("removed")
        return
    if club.is_class or user.is_guest or user.is_pupil:
        raise ClubRefusal("members-only")
    if club.admission == Club.Admission.CODE:
        _check_code(club, user, code)
    _check_room_in(club)
    check_room_for_club(user)
    rate_limits.hit("club_requests", str(user.pk))
    if club.admission == Club.Admission.APPROVAL:
        notifications.tell_of_request(club.memberships.create(user=user, role=Role.REQUESTED))
    else:
        set_role(club, user, Role.MEMBER)


@transaction.atomic
def leave(club_id: str, user: User) -> None:
    """Also withdraws a request, and declines an invitation to teach."""
    club = lock(club_id)
    if club.memberships.filter(user=user).exclude(role=Role.REMOVED).exists():
        _check_not_last_leader(club, user)
        set_role(club, user, None)


@transaction.atomic
def admit(club_id: str, leader: User, member: int) -> None:
    """Approves a request."""
    club = lock_as_leader(club_id, leader)
    if (found := _find(club, member)).role == Role.REQUESTED:
        set_role(club, found.user, Role.MEMBER)
        notifications.tell_of_role(club, member, "admitted")


@transaction.atomic
def dismiss(club_id: str, leader: User, member: int) -> None:
    """Declines a request, withdraws an invitation, or lets a removed member ask again."""
    club = lock_as_leader(club_id, leader)
    pending = club.memberships.exclude(role__in=(Role.LEADER, Role.MEMBER))
    if found := pending.filter(user=member).first():
        found.delete()
        if found.role == Role.REQUESTED:
            notifications.tell_of_role(club, member, "declined")


@transaction.atomic
def remove(club_id: str, leader: User, member: int) -> None:
    """Someone who is removed from a club cannot come back by themselves."""
    club = lock_as_leader(club_id, leader)
    found = _find(club, member)
    if found.user.is_pupil or found.user == leader:
        raise ClubRefusal("no-such-member")
    _check_may_overrule(club, leader, found)
    if found.role != Role.REMOVED:
        set_role(club, found.user, None if club.is_class else Role.REMOVED)
        notifications.tell_of_role(club, member, "removed")


@transaction.atomic
def promote(club_id: str, leader: User, member: int) -> None:
    club = lock_as_leader(club_id, leader)
    if (found := _find(club, member)).role == Role.LEADER:
        return
    if club.is_class or found.role != Role.MEMBER or found.user.is_banned:
        raise ClubRefusal("cannot-lead")
    _check_room_for_leader(club)
    make_leader(club, found.user)


@transaction.atomic
def demote(club_id: str, leader: User, member: int) -> None:
    club = lock_as_leader(club_id, leader)
    if (found := _find(club, member)).role == Role.LEADER and not club.is_class:
        _check_may_overrule(club, leader, found)
        _check_not_last_leader(club, found.user)
        set_role(club, found.user, Role.MEMBER)


@transaction.atomic
def invite_teacher(club_id: str, teacher: User, nick: User) -> None:
    """They see nothing of the class until they accept."""
    club, invitee = lock_as_leader(club_id, teacher), nick
    if club.memberships.filter(user=invitee).exists() and not invitee.is_pupil:
        return
    if teacher.is_muted:
        raise ClubRefusal("muted")
    is_blocked = Relationship.objects.has_block_between(teacher, invitee)
    if not club.is_class or is_blocked or not can_lead(invitee):
        raise ClubRefusal("cannot-lead")
    _check_room_for_leader(club)
    rate_limits.hit("club_requests", str(teacher.pk))
    club.memberships.create(user=invitee, role=Role.INVITED)
    notifications.tell_of_role(club, invitee.pk, "invited", teacher)


@transaction.atomic
def accept_invitation(club_id: str, user: User) -> None:
    club = lock(club_id)
    if club.is_led_by(user.pk):
        return
    if not club.memberships.filter(user=user, role=Role.INVITED).exists():
        raise ClubRefusal("no-invitation")
    check_room_for_club(user)
    set_role(club, user, Role.LEADER)


def can_lead(user: User) -> bool:
    return not (user.is_guest or user.is_pupil or user.is_bot or user.is_banned)


def make_leader(club: Club, user: User) -> None:
    set_role(club, user, Role.LEADER)
    notifications.tell_of_role(club, user.pk, "promoted")


def set_role(club: Club, user: User, role: Role | None) -> None:
    if role:
        club.memberships.update_or_create(user=user, defaults={"role": role})
    else:
        club.memberships.filter(user=user).delete()
    membership_changed.send(Club, club=club, user=user)


def on_membership_changed(club: Club, user: User, **signal: object) -> None:
    """Ends what still ties someone who has left a class to its pupils."""
    if club.is_class and not club.has_member(user.pk):
        ties = Relationship.objects.filter(Q(owner=user) | Q(other=user))
        ties.filter(kept_apart("owner", "other")).delete()
        sent = Invitation.objects.involving([user.pk]).exclude(invitee=None)
        sent.filter(kept_apart("inviter", "invitee")).withdraw()
        # They may be watching a pupil's table.
        identity.close_sockets(user.pk)


def check_room_for_club(user: User) -> None:
    # Locked, so that clubs that are joined at once are counted one after another.
    User.objects.lock(user.pk)
    own = user.memberships.filter(_TAKES_A_PLACE, club__closed_at=None)
    if own.count() >= MAX_CLUBS_A_MEMBER:
        raise ClubRefusal("too-many-clubs", count=MAX_CLUBS_A_MEMBER)


def _find(club: Club, user_id: int) -> Membership:
    if found := club.memberships.select_related("user").filter(user=user_id).first():
        return found
    raise ClubRefusal("no-such-member")


def _check_code(club: Club, user: User, code: str) -> None:
    rate_limits.check("entry_codes", key := f"{club.pk} {user.pk}")
    if not constant_time_compare(code.strip().casefold(), club.entry_code.casefold()):
        rate_limits.hit("entry_codes", key)
        raise ClubRefusal("wrong-code")


def _check_room_in(club: Club) -> None:
    if club.memberships.filter(_TAKES_A_PLACE).count() >= MAX_MEMBERS:
        raise ClubRefusal("club-full", count=MAX_MEMBERS)


def _check_room_for_leader(club: Club) -> None:
    if club.memberships.filter(role__in=(Role.LEADER, Role.INVITED)).count() >= MAX_LEADERS:
        raise ClubRefusal("too-many-leaders", count=MAX_LEADERS)


def _check_not_last_leader(club: Club, user: User) -> None:
    if list(club.leaders()) == [user]:
        raise ClubRefusal("last-teacher" if club.is_class else "last-leader")


def _check_may_overrule(club: Club, leader: User, other: Membership) -> None:
    """A new leader cannot take a club from its founder. A school's teachers are equals."""
    is_senior = other.role == Role.LEADER and other.pk < _find(club, leader.pk).pk
    if is_senior and not (club.is_class or other.user.is_banned):
        raise ClubRefusal("senior-leader")
