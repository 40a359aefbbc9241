from __future__ import annotations

from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from games.models import Game
from tournaments.formats.results import Meeting, Result
from tournaments.models.entry import Entry
from tournaments.models.tournament import Pace, Tournament

PUNCTUAL_WITHIN = timedelta(minutes=30)
"""Whoever is there this soon after the agreed time has kept it. Later, the game still starts."""
_PLAYED_ON_PAPER = Q(
    tournament__pace=Pace.PAPER, result__in=[each for each in Result if each.was_played]
)


class PairingQuerySet(models.QuerySet["Pairing"]):
    def unstarted(self) -> PairingQuerySet:
        # For `game=None`, SQLite would use that column's index, and read every bye there has been.
        return self.filter(result="").exclude(game__gt="")

    def played_on_paper(self) -> PairingQuerySet:
        return self.filter(_PLAYED_ON_PAPER)

    def begun(self) -> PairingQuerySet:
        return self.filter(Q(game__isnull=False) | _PLAYED_ON_PAPER)

    def by_table(self) -> PairingQuerySet:
        return self.order_by(F("table").asc(nulls_last=True), "pk")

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
    # From 1 in each round. A bye and an arena's game have none.
    table = models.PositiveSmallIntegerField(null=True)
    # An organiser made it, so it need not follow from the results.
    is_by_hand = models.BooleanField(default=False)
    # A class's games are deleted with it, and the result stays.
    game = models.OneToOneField(Game, models.SET_NULL, null=True, related_name="pairing")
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
        return " – ".join(map(str, self.entries))

    def get_absolute_url(self) -> str:
        return reverse("tournaments:pairing", args=[self.tournament_id, self.pk])

    @property
    def room(self) -> str:
        return f"pair-{self.pk}"

    @property
    def entries(self) -> list[Entry]:
        return [self.blue, self.red] if self.red else [self.blue]

    @property
    def meeting(self) -> Meeting:
        columns = self.round, self.blue_id, self.red_id, self.result, self.stage, self.slot
        return Meeting.from_row(*columns)

    def is_open_to_acceptance(self, now: datetime | None = None) -> bool:
        time = None if self.is_agreed else self.proposed_time
        return time is not None and (now or timezone.now()) <= time + PUNCTUAL_WITHIN

    def opponent_of(self, entry: Entry) -> Entry | None:
        return self.red if entry == self.blue else self.blue

    def entry_of(self, user_id: int | None) -> Entry | None:
        return next((each for each in self.entries if user_id and each.user_id == user_id), None)
