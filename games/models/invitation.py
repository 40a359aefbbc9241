from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from itertools import chain

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import CreatedOnce, User
from games.models.game import Game, Seat
from games.models.terms import Terms
from games.signals import notify_lobby_changed
from kropki import Options, Start

CLOSED_NOTICE_DURATION = timedelta(minutes=10)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def listed(self) -> InvitationQuerySet:
        """Those that a list may show to anyone. A constraint keeps private ones out."""
        return self.filter(audience=Invitation.Audience.ANYONE)

    def visible_to(self, user: User | None) -> InvitationQuerySet:
        """The listed invitations, and those that the user sent, received or accepted."""
        if user is None:
            return self.listed()
        is_seated = Exists(Seat.objects.filter(game=OuterRef("game"), user=user))
        return self.listed() | self.filter(Q(inviter=user) | Q(invitee=user) | Q(is_seated))

    def accessible_to(self, user: User | None) -> InvitationQuerySet:
        """Those that open by their address. A pupil's opens only for its two people."""
        is_open = Q(inviter__classroom=None, invitee__classroom=None)
        if user is None:
            return self.filter(is_open)
        is_own = Q(inviter=user) | Q(invitee=user)
        return self.filter(is_own if user.is_pupil else is_open | is_own)

    def involving(self, user_ids: Collection[int]) -> InvitationQuerySet:
        return self.filter(Q(inviter__in=user_ids) | Q(invitee__in=user_ids))

    def open(self) -> InvitationQuerySet:
        return self.filter(status=Invitation.Status.OPEN, expires_at__gt=timezone.now())

    def open_or_just_closed(self) -> InvitationQuerySet:
        """The open invitations, and recently closed ones that the inviter has not dismissed."""
        return self.filter(
            is_dismissed=False, expires_at__gt=timezone.now() - CLOSED_NOTICE_DURATION
        )

    def withdraw(self, cause: str = "") -> None:
        """Cancels the open invitations. The inviter is told only if there is a cause."""
        if not (people := list(self.open().values_list("inviter", "invitee"))):
            return
        self.open().update(
            status=Invitation.Status.CANCELLED,
            cause=cause,
            expires_at=timezone.now(),
            is_dismissed=not cause,
        )
        notify_lobby_changed(*chain.from_iterable(people))


class Invitation(Terms, CreatedOnce):
    RANDOM_COLOUR = "random"

    class Audience(models.TextChoices):
        ANYONE = "anyone"
        PLAYER = "player"
        LINK = "link"

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        CANCELLED = "cancelled"

    class Cause(models.TextChoices):
        """Why the site cancelled it."""

        GAME_BEGAN = "game-began"
        INVITER_LEFT = "inviter-left"
        INVITEE_LEFT = "invitee-left"

    inviter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    invitee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+", db_index=False
    )
    audience = models.CharField(max_length=8, choices=Audience)
    start = models.CharField(max_length=16)
    colour = models.CharField(max_length=8)
    status = models.CharField(max_length=12, choices=Status, default=Status.OPEN)
    cause = models.CharField(max_length=12, choices=Cause, blank=True)
    # Brought forward when it closes, so that one index finds the open and the just closed.
    expires_at = models.DateTimeField(db_index=True)
    # The inviter knows that it has closed.
    is_dismissed = models.BooleanField(default=False)
    game = models.OneToOneField(Game, models.CASCADE, null=True, related_name="invitation")
    rematch_of = models.ForeignKey(Game, models.CASCADE, null=True, related_name="rematches")
    # The invitation that this one answers with other terms.
    answer_to = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="answers", db_index=False
    )

    objects = InvitationQuerySet.as_manager()

    class Meta:
        # An accepted invitation is kept for as long as its game.
        indexes = [
            models.Index(name="invitation_sent", fields=["inviter", "expires_at"]),
            models.Index(name="invitation_received", fields=["invitee", "expires_at"]),
            models.Index(
                name="invitation_answer", fields=["answer_to"], condition=Q(answer_to__isnull=False)
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="accepted_invitation_has_a_game",
                condition=Q(status="accepted", game__isnull=False)
                | ~Q(status="accepted") & Q(game__isnull=True),
            ),
            models.CheckConstraint(
                name="invitation_to_a_player_names_another",
                condition=Q(audience="player", invitee__isnull=False) & ~Q(invitee=F("inviter"))
                | ~Q(audience="player") & Q(invitee__isnull=True),
            ),
            models.CheckConstraint(
                name="private_invitation_is_not_listed",
                condition=~Q(is_private=True, audience="anyone"),
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("games:invitation", args=[self.id])

    def game_for(self, viewer_id: int | None) -> Game | None:
        """The game that it led to, if the viewer may learn its address."""
        if not self.game or self.game.colour_of(viewer_id):
            return self.game
        listed = Game.objects.listed().filter(pk=self.game.pk)
        return (listed if self.game.ended_at else listed.unconcealed_from(viewer_id)).first()

    @property
    def options(self) -> Options:
        return replace(super().options, start=Start(self.start))

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN and self.expires_at > timezone.now()
