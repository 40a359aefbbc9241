from __future__ import annotations

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from games.models.terms import Terms
from kropki import Colour
from kropki.colours import ByColour
from kropki.notation import read_points
from kropki.position import Position


class GameQuerySet(models.QuerySet["Game"]):
    def running(self) -> GameQuerySet:
        return self.filter(deadline__isnull=False)

    def finished(self) -> GameQuerySet:
        return self.filter(ended_at__isnull=False)

    def with_players(self) -> GameQuerySet:
        return self.prefetch_related(models.Prefetch("seats", Seat.objects.select_related("user")))


class Game(Terms):
    """A game's terms and set-up, and a summary of its events for lists and for the sweeper."""

    blue_set_up = models.TextField(blank=True)
    red_set_up = models.TextField(blank=True)
    first_to_move = models.CharField(max_length=4)
    started_at = models.DateTimeField()

    seq = models.PositiveIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    to_move = models.CharField(max_length=4, blank=True)
    blue_score = models.PositiveSmallIntegerField(default=0)
    red_score = models.PositiveSmallIntegerField(default=0)
    deadline = models.BigIntegerField(null=True)

    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=16, blank=True)
    winner = models.CharField(max_length=4, blank=True)
    result = models.CharField(max_length=32, blank=True)

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="game_due", fields=["deadline"], condition=Q(deadline__isnull=False)),
            models.Index(name="game_history", fields=["-ended_at", "-id"]),
        ]
        constraints = [
            # A running game always has a deadline, so none can hang for ever.
            models.CheckConstraint(
                name="game_is_running_or_ended",
                condition=Q(deadline__isnull=False, ended_at__isnull=True, ending="")
                | Q(deadline__isnull=True, ended_at__isnull=False) & ~Q(ending=""),
            )
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("games:game", args=[self.id])

    @property
    def opening(self) -> Position:
        set_up = ByColour(read_points(self.blue_set_up), read_points(self.red_set_up))
        return Position.opening(self.options, set_up, Colour(self.first_to_move))

    @cached_property
    def sides(self) -> ByColour[Seat]:
        seats = {seat.colour: seat for seat in self.seats.all()}
        return ByColour(seats[Colour.BLUE], seats[Colour.RED])

    def colour_of(self, user_id: int | None) -> Colour | None:
        seated = (Colour(seat.colour) for seat in self.sides if seat.user_id == user_id)
        return next(seated, None) if user_id else None


class Seat(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    colour = models.CharField(max_length=4)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats", db_index=False
    )
    name = models.CharField(max_length=100)
    # Copied from the game, so that one index gives a player's history in order.
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(name="seat_history", fields=["user", "-ended_at", "-game"])]
        constraints = [
            models.UniqueConstraint(name="one_seat_a_colour", fields=["game", "colour"]),
            models.UniqueConstraint(name="one_seat_a_player", fields=["game", "user"]),
        ]

    def __str__(self) -> str:
        """The player's nick today, since a guest may have signed up."""
        return self.user.nick if self.user else self.name


class Event(models.Model):
    """One thing that happened in a game. docs/protocol.md describes `data`."""

    VERSION = 1

    game = models.ForeignKey(Game, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    version = models.PositiveSmallIntegerField(default=VERSION)
    data = models.JSONField()
    # A digest of the sender's colour and the command's id, which may be any text.
    command = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_event_a_seq", fields=["game", "seq"]),
        ]
        indexes = [models.Index(name="event_command", fields=["game", "command"])]

    def __str__(self) -> str:
        return f"{self.game_id} #{self.seq}"

    @staticmethod
    def between(game_id: str, after: int, last: int) -> list[dict[str, Any]]:
        events = Event.objects.filter(game_id=game_id, seq__gt=after, seq__lte=last)
        return list(events.order_by("seq").values_list("data", flat=True))
