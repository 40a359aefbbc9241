from __future__ import annotations

from dataclasses import replace

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from games.models.game import Game
from games.models.terms import Terms
from kropki import Options, Start


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> InvitationQuerySet:
        return self.filter(status=Invitation.Status.OPEN, expires_at__gt=timezone.now())


class Invitation(Terms):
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

    inviter = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    invitee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    audience = models.CharField(max_length=8, choices=Audience)
    start = models.CharField(max_length=16)
    colour = models.CharField(max_length=8)
    status = models.CharField(max_length=12, choices=Status, default=Status.OPEN)
    expires_at = models.DateTimeField(db_index=True)
    game = models.OneToOneField(Game, models.CASCADE, null=True, related_name="invitation")
    rematch_of = models.ForeignKey(Game, models.CASCADE, null=True, related_name="rematches")

    objects = InvitationQuerySet.as_manager()

    class Meta:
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
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("games:invitation", args=[self.id])

    @property
    def options(self) -> Options:
        return replace(super().options, start=Start(self.start))

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN and self.expires_at > timezone.now()
