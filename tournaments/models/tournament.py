from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.db import models
from django.db.models import Count, F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import CreatedOnce, User
from games.models import Terms
from games.models.game import MAX_TOURNAMENT_NAME_LENGTH
from kropki import Options, Start
from tournaments.formats.results import Format

MAX_PLAYERS = {
    Format.ROUND_ROBIN: 30,
    Format.SWISS: 500,
    Format.KNOCKOUT: 256,
    Format.GROUPS: 128,
    Format.ARENA: 500,
    Format.LEAGUE: 120,
}
MIN_PLAYERS = defaultdict(lambda: 2, {Format.GROUPS: 4, Format.ARENA: 0})
# A tournament that nobody starts would otherwise stay in the calendar for ever.
UNDATED_SHOWN_FOR = timedelta(days=30)


class Pace(models.TextChoices):
    LIVE = "live", _("Live")
    APPOINTMENT = "appointment", _("By appointment")
    CORRESPONDENCE = "correspondence", _("Correspondence")


class State(models.TextChoices):
    OPEN = "open", _("Open for entries")
    RUNNING = "running", _("In progress")
    FINISHED = "finished", _("Finished")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (State.OPEN, State.RUNNING)


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def accessible_to(self, user: User | None) -> TournamentQuerySet:
        """Those that open for a user who has their address, as a page, a file, JSON or a socket."""
        return self.all() if user and user.is_staff else self.filter(is_taken_down=False)

    def listed(self) -> TournamentQuerySet:
        return self.filter(is_taken_down=False, is_private=False)

    def own(self, user: User) -> TournamentQuerySet:
        """Those that the user organises, is in or has asked to join."""
        joined = user.entries.exclude(status__in=Entry.GONE).values("tournament")
        return self.filter(Q(pk__in=joined) | Q(pk__in=user.organised.all()), is_taken_down=False)

    def visible_to(self, user: User | None) -> TournamentQuerySet:
        return self.listed() | self.own(user) if user else self.listed()

    def running(self) -> TournamentQuerySet:
        return self.filter(state=State.RUNNING).order_by("-starts_at")

    def coming(self) -> TournamentQuerySet:
        is_fresh = Q(starts_at__isnull=False) | Q(created_at__gt=timezone.now() - UNDATED_SHOWN_FOR)
        soonest = F("starts_at").asc(nulls_last=True), "-created_at"
        return self.filter(is_fresh, state=State.OPEN).order_by(*soonest)

    def top(self, count: int) -> list[Tournament]:
        """The first few, each with its number of `players`, which is counted only for them."""
        chosen = list(self.values_list("pk", flat=True)[:count])
        takes_part = Q(entries__seed__isnull=False) | Q(entries__status__in=Entry.PLAYING)
        players = Count("entries", filter=takes_part)
        return list(self.filter(pk__in=chosen).annotate(players=players))


class Tournament(Terms, CreatedOnce):
    """A tournament, or one season of a league. Its `Terms` are those of its games."""

    name = models.CharField(max_length=MAX_TOURNAMENT_NAME_LENGTH)
    description = models.TextField(blank=True)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organised")
    start = models.CharField(max_length=16, default=Start.EMPTY.value)
    format = models.CharField(max_length=12)
    pace = models.CharField(max_length=14, choices=Pace, default=Pace.LIVE)

    swiss_rounds = models.PositiveSmallIntegerField(default=5)
    is_double = models.BooleanField(default=False)
    games_per_match = models.PositiveSmallIntegerField(default=1)
    # The most players in a group or in a division.
    group_size = models.PositiveSmallIntegerField(default=4)
    promotions = models.PositiveSmallIntegerField(default=1)
    arena_minutes = models.PositiveSmallIntegerField(default=60)
    break_seconds = models.PositiveSmallIntegerField(default=30)
    round_days = models.PositiveSmallIntegerField(default=7)
    forbids_vacations = models.BooleanField(default=False)

    allows_guests = models.BooleanField(default=False)
    allows_bots = models.BooleanField(default=False)
    entry_code = models.CharField(max_length=30, blank=True)
    needs_approval = models.BooleanField(default=False)
    min_rating = models.PositiveSmallIntegerField(null=True)
    max_rating = models.PositiveSmallIntegerField(null=True)

    state = models.CharField(max_length=9, choices=State, default=State.OPEN, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    # None until it begins, if the organiser is to start it.
    starts_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    round = models.PositiveIntegerField(default=0)
    next_round_at = models.DateTimeField(null=True)
    # Of a round by appointment, or the end of an arena.
    deadline = models.DateTimeField(null=True)
    remind_at = models.DateTimeField(null=True)
    # After a draw was undone or the site was down: no round is drawn, and no game begins, before.
    held_until = models.DateTimeField(null=True)
    # Outages up to this id have been made up for.
    last_outage_id = models.BigIntegerField(default=0)

    season = models.PositiveSmallIntegerField(default=1)
    # The last season, or last week's tournament.
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="next")
    # Set on a weekly tournament that has yet to begin: the zone in which its hour stays the same.
    weekly_zone = models.CharField(max_length=64, blank=True)
    is_taken_down = models.BooleanField(default=False)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="tournament_by_start", fields=["starts_at"]),
            models.Index(name="tournament_by_end", fields=["state", "-ended_at"]),
            models.Index(name="tournament_newest", fields=["-created_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.name} #{self.season}" if self.format == Format.LEAGUE else self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:tournament", args=[self.pk])

    @property
    def options(self) -> Options:
        return replace(super().options, start=Start(self.start))

    @property
    def room(self) -> str:
        """Names its chat, and the presence of those on its pages."""
        return f"tournament-{self.pk}"

    @property
    def is_over(self) -> bool:
        return self.state not in UNFINISHED

    @property
    def can_be_restored(self) -> bool:
        return self.state == State.CANCELLED and not self.is_taken_down

    @property
    def takes_entries(self) -> bool:
        if self.state != State.RUNNING:
            return self.state == State.OPEN
        is_first_half = 2 * self.round <= self.swiss_rounds
        return self.format == Format.ARENA or (self.format == Format.SWISS and is_first_half)

    @property
    def awaits_last_season(self) -> bool:
        """Whether the season that decides its divisions has been set running again."""
        last = self.previous if self.format == Format.LEAGUE else None
        return last is not None and not last.is_over

    @property
    def is_pairing_arena(self) -> bool:
        is_running = self.format == Format.ARENA and self.state == State.RUNNING
        return is_running and self.deadline is not None and timezone.now() < self.deadline

    def is_held(self, now: datetime) -> bool:
        return self.held_until is not None and now < self.held_until

    def accepts_rating(self, rating: int) -> bool:
        return (self.min_rating or rating) <= rating <= (self.max_rating or rating)

    def accepts_code(self, typed: str) -> bool:
        return not self.entry_code or constant_time_compare(
            typed.strip().casefold(), self.entry_code.casefold()
        )

    def is_organised_by(self, user: User | None) -> bool:
        return bool(user and self.organisers.filter(pk=user.pk).exists())

    def count_players(self) -> int:
        """Those who are in, and those who have left since the start."""
        return self.entries.filter(Q(seed__isnull=False) | Q(status__in=Entry.PLAYING)).count()


class Entry(models.Model):
    class Status(models.TextChoices):
        REQUESTED = "requested"
        ACTIVE = "active"
        PAUSED = "paused"
        WITHDRAWN = "withdrawn"
        REMOVED = "removed"

    GONE = (Status.WITHDRAWN, Status.REMOVED)
    PLAYING = (Status.ACTIVE, Status.PAUSED)

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entries", db_index=False
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="entries"
    )
    status = models.CharField(max_length=9, choices=Status, default=Status.ACTIVE)
    # On joining, and again at the start.
    rating = models.SmallIntegerField()
    # Before a league's season begins, the division that an organiser has chosen.
    assigned_group = models.PositiveSmallIntegerField(null=True)
    # None for whoever has not been part of the running tournament.
    seed = models.PositiveIntegerField(null=True)
    group = models.PositiveSmallIntegerField(default=0)
    # For trophies, copied from the final standings. In a league it is within the division.
    place = models.PositiveSmallIntegerField(null=True)
    # Staff have annulled the player's games in it.
    is_annulled = models.BooleanField(default=False)
    # Games that were missed before then do not count towards a withdrawal.
    reinstated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_entry_a_player", fields=["tournament", "user"])
        ]

    def __str__(self) -> str:
        return str(self.user) if self.user else self.nick

    @property
    def nick(self) -> str:
        """Without a bot's mark."""
        return self.user.nick if self.user else gettext("(deleted account)")

    @property
    def is_gone(self) -> bool:
        return self.status in self.GONE

    @property
    def shown_status(self) -> Status | Literal["banned", "annulled"]:
        """The status, unless staff have overruled it, which they may do long after the end."""
        if self.is_annulled:
            return "annulled"
        return "banned" if self.user and self.user.is_banned else self.Status(self.status)
