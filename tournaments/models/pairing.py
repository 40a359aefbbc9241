from __future__ import annotations

from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from games.models import Game
from tournaments.models.tournament import Entry, Tournament

PUNCTUAL_WITHIN = timedelta(minutes=30)
"""Whoever is there this soon after the agreed time has kept it. Later, the game still starts."""


class PairingQuerySet(models.QuerySet["Pairing"]):
    def unstarted(self) -> PairingQuerySet:
        # For `game=None`, SQLite would use that column's index, and read every bye there has been.
        return self.filter(result="").exclude(game__gt="")

    def with_entries(self) -> PairingQuerySet:
        return self.select_related("blue", "red")


class Pairing(models.Model):
    """A stored `Meeting`, with its game and the time that its players have agreed."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="pairings", db_index=False
    )
    round = models.PositiveIntegerField()
    blue = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    red = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    stage = models.PositiveSmallIntegerField(default=0)
    slot = models.PositiveSmallIntegerField(default=0)
    game = models.OneToOneField(Game, models.PROTECT, null=True, related_name="pairing")
    result = models.CharField(max_length=7, blank=True)
    decided_at = models.DateTimeField(null=True)

    proposed_time = models.DateTimeField(null=True)
    proposed_at = models.DateTimeField(null=True)
    proposer = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    is_agreed = models.BooleanField(default=False)
    blue_came = models.BooleanField(default=False)
    red_came = models.BooleanField(default=False)
    # Who had earned the forfeit when the last proposal was made, in case that one is not fair.
    claimant = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    # Since when the game has been due, while a player's clock runs in another.
    waiting_since = models.DateTimeField(null=True)

    objects = PairingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="blue_once_a_round", fields=["tournament", "round", "blue"]
            ),
            models.UniqueConstraint(name="red_once_a_round", fields=["tournament", "round", "red"]),
        ]
        indexes = [
            models.Index(name="pairing_undecided", fields=["tournament"], condition=Q(result=""))
        ]

    def __str__(self) -> str:
        return f"{self.blue} – {self.red}"

    def get_absolute_url(self) -> str:
        return reverse("tournaments:pairing", args=[self.tournament_id, self.pk])

    @property
    def room(self) -> str:
        return f"pair-{self.pk}"

    @property
    def entries(self) -> list[Entry]:
        return [self.blue, self.red] if self.red else [self.blue]

    def is_open_to_acceptance(self, now: datetime | None = None) -> bool:
        time = None if self.is_agreed else self.proposed_time
        return time is not None and (now or timezone.now()) <= time + PUNCTUAL_WITHIN

    def opponent_of(self, entry: Entry) -> Entry | None:
        return self.red if entry == self.blue else self.blue

    def entry_of(self, user_id: int | None) -> Entry | None:
        return next((each for each in self.entries if user_id and each.user_id == user_id), None)
