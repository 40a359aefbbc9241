"""Who belongs to which club. It lies this low because games, chats and events all ask."""

from __future__ import annotations

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.created import CreatedOnce
from accounts.models.user import User
from runtime import ids

MAX_NAME_LENGTH = 50

membership_changed = Signal()
"""Sent with `club` and `user`, inside the transaction in which they join, leave or change role."""


class Role(models.TextChoices):
    LEADER = "leader"
    """In a class, a teacher."""
    MEMBER = "member"
    """In a class, a pupil."""
    REQUESTED = "requested"
    INVITED = "invited"
    """To teach a class."""
    REMOVED = "removed"


class ClubQuerySet(models.QuerySet["Club"]):
    def open(self) -> ClubQuerySet:
        return self.filter(closed_at=None)

    def listed(self) -> ClubQuerySet:
        return self.open().filter(kind=Club.Kind.CLUB)

    def of(self, user_id: int | None) -> ClubQuerySet:
        """The open ones that the user belongs to, or leads."""
        return self.open().filter(pk__in=Membership.objects.held_by(user_id).values("club"))

    def led_by(self, user_id: int | None) -> ClubQuerySet:
        led = Membership.objects.held_by(user_id).filter(role=Role.LEADER)
        return self.open().filter(pk__in=led.values("club"))

    def accessible_to(self, user: User | None) -> ClubQuerySet:
        """Those that open by their address. A class opens only for its teachers and pupils."""
        if user is None:
            return self.listed()
        return self.of(user.pk) if user.is_pupil else self.listed() | self.of(user.pk)


class Club(CreatedOnce):
    """A club, or a class: a private club whose teachers manage its pupils' accounts."""

    class Kind(models.TextChoices):
        CLUB = "club", _("Club")
        CLASS = "class", _("Class")

    class Admission(models.TextChoices):
        OPEN = "open", _("Anyone may join")
        APPROVAL = "approval", _("A leader approves each member")
        CODE = "code", _("Whoever has the code may join")

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    kind = models.CharField(_("Kind"), max_length=5, choices=Kind, default=Kind.CLUB)
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)
    search_key = models.TextField(blank=True)
    description = models.TextField(_("Description"), blank=True)
    # Nobody can join a class.
    admission = models.CharField(max_length=8, choices=Admission, default=Admission.OPEN)
    entry_code = models.CharField(max_length=30, blank=True)
    # Whether a class's pupils may write to each other. To a teacher they always may.
    pupils_may_talk = models.BooleanField(default=False)
    created_at = models.DateTimeField(_("Founded"), default=timezone.now)
    # Since when it has had no leader, or been taken down. It then opens for nobody.
    closed_at = models.DateTimeField(_("Closed"), null=True)
    is_taken_down = models.BooleanField(default=False)

    objects = ClubQuerySet.as_manager()

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("clubs")
        indexes = [models.Index(name="club_newest", fields=["kind", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("clubs:club", args=[self.pk])

    @property
    def is_class(self) -> bool:
        return self.kind == self.Kind.CLASS

    @property
    def room(self) -> str:
        return f"club-{self.pk}"

    def members(self) -> models.QuerySet[User]:
        """With the leaders, and without the banned."""
        return User.objects.filter(pk__in=self.memberships.current().values("user"))

    def leaders(self) -> models.QuerySet[User]:
        leading = self.memberships.current().filter(role=Role.LEADER)
        return User.objects.filter(pk__in=leading.values("user"))

    def has_member(self, user_id: int | None) -> bool:
        return Membership.objects.held_by(user_id).filter(club=self).exists()

    def is_led_by(self, user_id: int | None) -> bool:
        return Membership.objects.held_by(user_id).filter(club=self, role=Role.LEADER).exists()


class MembershipQuerySet(models.QuerySet["Membership"]):
    def current(self) -> MembershipQuerySet:
        """Those that count: not a mere request, not a banned user's, and not in a closed club."""
        is_in = Q(role__in=(Role.LEADER, Role.MEMBER))
        return self.filter(is_in, user__is_banned=False, club__closed_at=None)

    def held_by(self, user_id: int | None) -> MembershipQuerySet:
        return self.current().filter(user=user_id) if user_id else self.none()


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=9, choices=Role, default=Role.MEMBER)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_role_a_club", fields=["club", "user"])]
