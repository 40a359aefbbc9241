from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Count, Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from accounts.models import Club, CreatedOnce, Membership, User
from accounts.models.club import Role
from games.models import Terms
from games.models.game import MAX_TOURNAMENT_NAME_LENGTH
from kropki import Options, Start
from tournaments.formats.results import Format
from tournaments.models.entry import Entry

MAX_PLAYERS = {
    Format.ROUND_ROBIN: 30,
    Format.SWISS: 500,
    Format.KNOCKOUT: 256,
    Format.GROUPS: 128,
    Format.ARENA: 500,
    Format.LEAGUE: 120,
    Format.TEAM_MATCH: 200,
}
MIN_PLAYERS = defaultdict(lambda: 2, {Format.GROUPS: 4, Format.ARENA: 0})
# A tournament that nobody starts would otherwise stay in the calendar for ever.
UNDATED_SHOWN_FOR = timedelta(days=30)


class Pace(models.TextChoices):
    LIVE = "live", _("Live")
    APPOINTMENT = "appointment", _("By appointment")
    CORRESPONDENCE = "correspondence", _("Correspondence")
    PAPER = "paper", _("On paper")


class State(models.TextChoices):
    OPEN = "open", _("Open for entries")
    RUNNING = "running", _("In progress")
    FINISHED = "finished", _("Finished")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (State.OPEN, State.RUNNING)
# Such a player keeps a closed match. Whoever leaves a class loses its events.
_FOR_A_CLUB = Q(side__isnull=False) & ~Q(club__kind=Club.Kind.CLASS)


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def accessible_to(self, user: User | None) -> TournamentQuerySet:
        """Those that open for a user who has their address, as a page, a file, JSON or a socket.

        `Tournament.audience` is the same rule, seen from one tournament.
        """
        if user is None:
            return self.filter(is_taken_down=False, is_closed=False)
        if user.is_staff:
            return self.all()
        clubs = Membership.objects.held_by(user.pk).values("club")
        opens = Q(club__in=clubs) | Q(rival__in=clubs)
        if user.is_pupil:
            opens |= Q(pk__in=user.entries.values("tournament"), is_closed=False)
        else:
            played = user.entries.filter(_FOR_A_CLUB).values("tournament")
            opens |= Q(is_closed=False) | Q(pk__in=played) | Q(pk__in=user.organised.all())
        return self.filter(opens, is_taken_down=False)

    def listed(self) -> TournamentQuerySet:
        return self.filter(is_taken_down=False, is_private=False, is_challenge=False)

    def own(self, user: User) -> TournamentQuerySet:
        """Those that the user organises, is in or has asked to join."""
        joined = user.entries.exclude(status__in=Entry.GONE).values("tournament")
        led = Membership.objects.held_by(user.pk).filter(role=Role.LEADER).values("club")
        organises = Q(pk__in=user.organised.all()) | Q(club__in=led) | Q(rival__in=led)
        return self.accessible_to(user).filter(Q(pk__in=joined) | organises, is_taken_down=False)

    def visible_to(self, user: User | None) -> TournamentQuerySet:
        if user and user.is_pupil:
            return self.accessible_to(user)
        return self.listed() | self.own(user) if user else self.listed()

    def running(self) -> TournamentQuerySet:
        """Nothing ends one on paper that its organiser has forgotten, so that is left out."""
        since = timezone.now() - UNDATED_SHOWN_FOR
        lately = Exists(Tournament.objects.filter(pk=OuterRef("pk"), log__made_at__gt=since))
        alive = ~Q(pace=Pace.PAPER) | Q(lately)
        return self.filter(alive, state=State.RUNNING).order_by("-starts_at")

    def coming(self) -> TournamentQuerySet:
        since = timezone.now() - UNDATED_SHOWN_FOR
        starts_itself = Q(starts_at__isnull=False) & ~Q(pace=Pace.PAPER)
        is_fresh = starts_itself | Q(starts_at__gt=since) | Q(created_at__gt=since)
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
    # Besides the leaders of its clubs.
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organised")
    club = models.ForeignKey(Club, models.SET_NULL, null=True, related_name="tournaments")
    # In a team match, the club that is challenged. None while a link waits to be accepted.
    rival = models.ForeignKey(Club, models.SET_NULL, null=True, related_name="away_matches")
    # A team match that has not been accepted.
    is_challenge = models.BooleanField(default=False)
    # A class takes part as a whole, so its address does not open it. It stays if the class goes.
    is_closed = models.BooleanField(default=False)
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
    # The most that a team match has.
    boards = models.PositiveSmallIntegerField(null=True)
    # How many of a club's best players count for it. None if clubs are not ranked.
    team_size = models.PositiveSmallIntegerField(null=True)
    # Each round's games wait, so that an organiser can change its pairings.
    checks_pairings = models.BooleanField(default=False)

    is_for_club = models.BooleanField(default=False)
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
    # Counts the changes to its pages that leave no other trace, such as a corrected name.
    revision = models.PositiveIntegerField(default=0)

    # A paper round's timer. It has an end while it runs, and a time left while it is paused.
    timer_minutes = models.PositiveSmallIntegerField(default=30)
    timer_ends_at = models.DateTimeField(null=True)
    timer_left = models.DurationField(null=True)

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
        constraints = [
            models.CheckConstraint(
                name="closed_is_private", condition=Q(is_closed=False) | Q(is_private=True)
            )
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
    def is_on_paper(self) -> bool:
        return self.pace == Pace.PAPER

    @property
    def is_team_match(self) -> bool:
        return self.format == Format.TEAM_MATCH

    @property
    def has_teams(self) -> bool:
        return self.is_team_match or self.team_size is not None

    @property
    def sides(self) -> list[Club | None]:
        """The clubs that take part. None stands for one that was deleted."""
        is_accepted = self.is_team_match and not self.is_challenge
        return [self.club, self.rival] if is_accepted else [self.club]

    @property
    def classroom_id(self) -> str | None:
        """The class whose own event it is."""
        return self.club_id if self.is_closed and not self.is_team_match else None

    @property
    def hides_pupils(self) -> bool:
        """Whether anyone outside a class can read it."""
        clubs = self.club, self.rival
        return not self.is_closed or any(club and not club.is_class for club in clubs)

    @property
    def options_to_choose(self) -> list[str]:
        """Which of the fields that an organiser can change at any time apply to it."""
        begins_at_once = self.pace in (Pace.LIVE, Pace.CORRESPONDENCE)
        applies = {
            "checks_pairings": begins_at_once and self.format != Format.ARENA,
            "team_size": not (self.is_team_match or self.is_closed),
        }
        return [name for name, does in applies.items() if does]

    @property
    def can_repeat(self) -> bool:
        is_scheduled = self.state == State.OPEN and self.starts_at is not None
        return is_scheduled and self.format not in (Format.LEAGUE, Format.TEAM_MATCH)

    @property
    def can_be_restored(self) -> bool:
        has_lost_its_club = self.is_for_club and None in self.sides
        is_declined = self.is_challenge and self.rival_id is not None
        is_final = self.is_taken_down or has_lost_its_club or is_declined
        return self.state == State.CANCELLED and not is_final

    @property
    def takes_entries(self) -> bool:
        if self.state != State.RUNNING:
            return self.state == State.OPEN
        is_first_half = 2 * self.round <= self.swiss_rounds
        return self.format == Format.ARENA or (self.format == Format.SWISS and is_first_half)

    @property
    def takes_names(self) -> bool:
        """At real tables an organiser may let someone into a Swiss however late."""
        is_swiss = self.format == Format.SWISS and not self.is_over
        return self.is_on_paper and (self.state == State.OPEN or is_swiss)

    @property
    def awaits_last_season(self) -> bool:
        """Whether the season that decides its divisions has been set running again."""
        last = self.previous if self.format == Format.LEAGUE else None
        return last is not None and not last.is_over

    @property
    def is_pairing_arena(self) -> bool:
        is_running = self.format == Format.ARENA and self.state == State.RUNNING
        return is_running and self.deadline is not None and timezone.now() < self.deadline

    def takes_lineup_of(self, club: Club) -> bool:
        """Whether that club's leaders enter players in it."""
        return club in self.sides if self.is_team_match or self.is_closed else club.is_class

    def is_held(self, now: datetime) -> bool:
        return self.held_until is not None and now < self.held_until

    def accepts_rating(self, rating: int) -> bool:
        return (self.min_rating or rating) <= rating <= (self.max_rating or rating)

    def accepts_code(self, typed: str) -> bool:
        return not self.entry_code or constant_time_compare(
            typed.strip().casefold(), self.entry_code.casefold()
        )

    def is_organised_by(self, user: User | None) -> bool:
        return user is not None and user.pk in self.organiser_ids()

    def organiser_ids(self) -> set[int]:
        clubs = self.club_id, None if self.is_challenge else self.rival_id
        leading = Membership.objects.current().filter(club__in=[*filter(None, clubs)])
        leaders = leading.filter(role=Role.LEADER).values_list("user", flat=True)
        return {*self.organisers.values_list("pk", flat=True), *leaders}

    def audience(self) -> models.QuerySet[User]:
        """The users for whom it opens."""
        if self.is_taken_down:
            return User.objects.filter(is_staff=True)
        if not self.is_closed:
            return User.objects.filter(Q(classroom=None) | Q(pk__in=self.entries.values("user")))
        members = Membership.objects.current().filter(club__in=[self.club_id, self.rival_id])
        played = self.entries.filter(_FOR_A_CLUB, user__classroom=None)
        ids = members.values("user"), played.values("user"), self.organisers.values("pk")
        return User.objects.filter(
            Q(is_staff=True) | Q(pk__in=ids[0]) | Q(pk__in=ids[1]) | Q(pk__in=ids[2])
        )

    def planned_rounds(self) -> int:
        """Of a Swiss, before a start with few players cut them."""
        cut = self.log.filter(kind="shortened").order_by("pk").first()
        return int(cut.data.get("planned", self.swiss_rounds)) if cut else self.swiss_rounds

    def revise(self) -> None:
        """Saves it, and has its pages drawn again. It must be locked."""
        self.revision += 1
        self.save()

    def count_players(self) -> int:
        """Those who are in, and those who have left since the start."""
        return self.entries.filter(Q(seed__isnull=False) | Q(status__in=Entry.PLAYING)).count()
