from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import CreatedOnce, DeletedAccount, Membership, User
from accounts.models.privacy import concealed_from
from accounts.pupils import may_meet
from games.models.terms import Terms
from games.ratings.models import format_rating
from kropki import Colour
from kropki.colours import ByColour
from kropki.notation import read_points
from kropki.position import Position
from kropki.sentences import signed
from kropki.serial import realms_in
from kropki.sgf.digest import MAX_NAME_LENGTH, MAX_RESULT_LENGTH
from kropki.starts import SetUp
from runtime.computer.availability import has_computer

MAX_TOURNAMENT_NAME_LENGTH = 60

# A query uses the indexes of everyone's history through `listed().finished()`.
_IN_HISTORY = Q(is_private=False, ended_at__isnull=False)


def _history_index(name: str, condition: Q, *leading: str) -> models.Index:
    return models.Index(name=name, fields=[*leading, "-ended_at", "-id"], condition=condition)


class Source(models.TextChoices):
    """Where a game comes from."""

    INVITATION = "invitation"
    REMATCH = "rematch"
    PAIRING = "pairing"
    COMPUTER = "computer"
    TOURNAMENT = "tournament"
    CLASS = "class"
    IMPORT = "import"


class Departure(models.TextChoices):
    """Why a player is gone for good."""

    BANNED = "banned"
    LOGGED_OUT = "logged-out"
    ACCOUNT_DELETED = "account-deleted"


class Computer(NamedTuple):
    """The computer opponent, as the occupant of a seat."""

    level: int


class TournamentRound(NamedTuple):
    """The tournament and the round that a game belongs to."""

    tournament_id: str = ""
    tournament_name: str = ""
    round: int = 0
    forbids_vacations: bool = False


def _is_near(user: User) -> Q:
    """Filters for the games of the user, and of the pupils in their classes."""
    own_clubs = Membership.objects.held_by(user.pk).values("club")
    near = Seat.objects.filter(Q(user=user) | Q(user__classroom__in=own_clubs))
    return Q(Exists(near.filter(game=OuterRef("pk"))))


class GameQuerySet(models.QuerySet["Game"]):
    def listed(self) -> GameQuerySet:
        """What a list may show to anyone. A person's own import is private."""
        return self.filter(is_private=False)

    def visible_to(self, user: User | None) -> GameQuerySet:
        """The listed games, those that the user played or imported, and their pupils'.

        A pupil is shown only those of their class.
        """
        if user is None:
            return self.listed()
        if user.is_pupil:
            return self.accessible_to(user)
        return self.filter(Q(is_private=False) | _is_near(user) | Q(imported__importer=user))

    def accessible_to(self, user: User | None) -> GameQuerySet:
        """Those that open by their address, as a page, a file, JSON or a socket.

        A pupil's game opens for its players, their class and staff. A pupil opens no other.
        """
        is_open = Q(has_pupil=None)
        if user is None:
            return self.filter(is_open)
        if user.is_staff:
            return self.all()
        return self.filter(_is_near(user) if user.is_pupil else is_open | _is_near(user))

    def of_class(self, club_id: str | None) -> GameQuerySet:
        return self.filter(pk__in=Seat.objects.filter(user__classroom=club_id).values("game"))

    def unconcealed_from(self, viewer_id: int | None) -> GameQuerySet:
        """Without the games that would give away a player whom the viewer may not see as online."""
        seats = Seat.objects.filter(concealed_from(viewer_id, "user"), game=OuterRef("pk"))
        return self.filter(~Exists(seats))

    def played_here(self) -> GameQuerySet:
        return self.exclude(source=Source.IMPORT)

    def finished(self) -> GameQuerySet:
        return self.filter(ended_at__isnull=False)

    def running(self) -> GameQuerySet:
        return self.filter(deadline__isnull=False)

    def live(self) -> GameQuerySet:
        """The running games, without those by correspondence, of which there may be far more."""
        # Without the order, SQLite would read them through the index of all running games.
        return self.running().filter(days=0).order_by("started_at")

    def by_correspondence(self) -> GameQuerySet:
        return self.running().filter(days__gt=0)

    def against_computer(self) -> GameQuerySet:
        return self.exclude(computer="")

    def running_of(self, user_id: int) -> GameQuerySet:
        # A join on `seats__user` alone would go through all the user's history.
        return self.running().filter(seats__user=user_id, seats__ended_at=None)

    def live_of(self, user_id: int) -> GameQuerySet:
        return self.live().filter(pk__in=Seat.objects.live().filter(user=user_id).values("game"))

    def live_against_people(self, user_id: int) -> GameQuerySet:
        """The user's live games, without those against the computer."""
        return self.live_of(user_id).filter(computer="")

    def counted(self) -> GameQuerySet:
        """The finished games that count as played."""
        return self.finished().filter(is_unplayed=False, is_annulled=False)

    def with_players(self) -> GameQuerySet:
        return self.prefetch_related(models.Prefetch("seats", Seat.objects.select_related("user")))


class Game(Terms, CreatedOnce):
    """A game's terms and set-up, and a summary of its events for lists and for the sweeper."""

    source = models.CharField(max_length=16, choices=Source, default=Source.INVITATION)
    blue_set_up = models.TextField(blank=True)
    red_set_up = models.TextField(blank=True)
    # Only a game from a position can have any.
    set_up_realms = models.JSONField(null=True)
    first_to_move = models.CharField(max_length=4)
    # The computer's colour, copied from its seat so that a move need not read the seats.
    computer = models.CharField(max_length=4, blank=True)
    # A player was a pupil when it began, so it is private too. Null is no, as in `has_live_count`.
    has_pupil = models.BooleanField(null=True)
    started_at = models.DateTimeField()
    # A `TournamentRound`. Not a foreign key, since tournaments are built on games.
    tournament_id = models.CharField(max_length=12, blank=True)
    tournament_name = models.TextField(blank=True)
    round = models.PositiveIntegerField(default=0)
    forbids_vacations = models.BooleanField(default=False)

    seq = models.PositiveIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    to_move = models.CharField(max_length=4, blank=True)
    blue_score = models.PositiveSmallIntegerField(default=0)
    red_score = models.PositiveSmallIntegerField(default=0)
    deadline = models.BigIntegerField(null=True)
    # Outages up to this id, and downtime before this moment, are owed to the game no longer.
    last_outage_id = models.BigIntegerField(default=0)
    refunded_until = models.BigIntegerField(default=0)
    # In a correspondence game: when each side's vacation ends, and when to warn of the deadline.
    blue_paused_until = models.BigIntegerField(default=0)
    red_paused_until = models.BigIntegerField(default=0)
    warn_at = models.BigIntegerField(null=True)

    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=16, blank=True)
    winner = models.CharField(max_length=4, blank=True)
    result = models.CharField(max_length=MAX_RESULT_LENGTH, blank=True)
    # It ended before both players had moved, or was called off.
    is_unplayed = models.BooleanField(default=False)
    # Copied from its seats: staff have annulled the games of one of its players, or of both.
    is_annulled = models.BooleanField(default=False)
    # Set if the game ended because the player of the `departed` colour had left the site.
    departure = models.CharField(max_length=16, choices=Departure, blank=True)
    departed = models.CharField(max_length=4, blank=True)
    # The score that gave the result, with pools and komi. None if something else decided.
    blue_final_score = models.FloatField(null=True)
    red_final_score = models.FloatField(null=True)
    # The final position, or the latest by correspondence, so that a list can draw it with no
    # events.
    diagram = models.TextField(blank=True)

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="game_due", fields=["deadline"], condition=Q(deadline__isnull=False)),
            models.Index(
                name="game_live", fields=["started_at"], condition=Q(deadline__isnull=False, days=0)
            ),
            models.Index(
                name="game_to_warn", fields=["warn_at"], condition=Q(warn_at__isnull=False)
            ),
            _history_index("game_history", _IN_HISTORY),
            _history_index("game_history_by_rules", _IN_HISTORY, "variant"),
            _history_index("game_history_by_size", _IN_HISTORY, "width", "height"),
            _history_index("game_history_by_ending", _IN_HISTORY, "ending"),
            _history_index("game_history_by_winner", _IN_HISTORY, "winner"),
            _history_index("game_history_by_tournament", Q(round__gt=0), "tournament_id"),
        ]
        constraints = [
            # A running game always has a deadline, so none can hang for ever.
            models.CheckConstraint(
                name="game_is_running_or_ended",
                condition=Q(deadline__isnull=False, ended_at__isnull=True, ending="")
                | Q(deadline__isnull=True, ended_at__isnull=False) & ~Q(ending=""),
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("games:game", args=[self.id])

    @property
    def is_imported(self) -> bool:
        return self.source == Source.IMPORT

    @property
    def computer_colour(self) -> Colour | None:
        return Colour(self.computer) if self.computer else None

    @property
    def is_computer_missing(self) -> bool:
        return bool(self.computer) and not has_computer()

    def paused_until(self, colour: Colour) -> int:
        return ByColour(self.blue_paused_until, self.red_paused_until).of(colour)

    @property
    def set_up(self) -> SetUp:
        return ByColour(read_points(self.blue_set_up), read_points(self.red_set_up))

    @property
    def opening(self) -> Position:
        realms = realms_in(self.set_up_realms or ())
        return Position.opening(self.options, self.set_up, Colour(self.first_to_move), realms)

    @property
    def counts(self) -> bool:
        """Whether the game counts as played, or will if it is played out."""
        return not (self.is_unplayed or self.is_annulled)

    @property
    def affects_ratings(self) -> bool:
        """Whether the game changed ratings, or will if it is played out.

        A game that ended before it could be rated keeps `is_rated`, for its rematch.
        """
        return self.is_rated and self.counts

    @property
    def final_score(self) -> ByColour[float] | None:
        blue, red = self.blue_final_score, self.red_final_score
        if blue is None or red is None:
            return None
        return ByColour(*(int(score) if score % 1 == 0 else score for score in (blue, red)))

    @property
    def title(self) -> str:
        return f"{self.sides.blue} – {self.sides.red}"

    @cached_property
    def sides(self) -> ByColour[Seat]:
        seats = {seat.colour: seat for seat in self.seats.all()}
        return ByColour(seats[Colour.BLUE], seats[Colour.RED])

    @property
    def bot_nicks(self) -> list[str]:
        return [seat.user.nick for seat in self.sides if seat.user and seat.user.is_bot]

    def classroom(self) -> str | None:
        """The id of the class that it is played within, if it is."""
        people = [seat.user for seat in self.sides if seat.user] if self.has_pupil else []
        if len(people) == len(Colour) and not may_meet(*people):
            return None
        return next((each.classroom_id for each in people if each.is_pupil), None)

    def colour_of(self, user_id: int | None) -> Colour | None:
        seated = (Colour(seat.colour) for seat in self.sides if seat.user_id == user_id)
        return next(seated, None) if user_id else None


class SeatQuerySet(models.QuerySet["Seat"]):
    def listed(self) -> SeatQuerySet:
        return self.filter(game__is_private=False)

    def visible_to(self, user: User | None) -> SeatQuerySet:
        """The seats of the games that are visible to the user."""
        return self.filter(Exists(Game.objects.visible_to(user).filter(pk=OuterRef("game"))))

    def with_imported_name(self) -> SeatQuerySet:
        return self.filter(name_key__gt="")

    def live(self) -> SeatQuerySet:
        return self.filter(ended_at=None, is_correspondence=False)

    def by_correspondence(self) -> SeatQuerySet:
        return self.filter(ended_at=None, is_correspondence=True)


class Seat(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    colour = models.CharField(max_length=4)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats", db_index=False
    )
    # Takes the user's place for as long as staff can find the account, so that a cheater who
    # leaves does not escape annulment.
    deleted_user = models.ForeignKey(
        DeletedAccount, models.SET_NULL, null=True, related_name="seats", db_index=False
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # An imported player's name as `search_key` folds it.
    name_key = models.TextField(blank=True)
    # Copied from the game, so that one index gives a player's history in order.
    ended_at = models.DateTimeField(null=True)
    rating_before = models.SmallIntegerField(null=True)
    rating_after = models.SmallIntegerField(null=True)
    was_provisional = models.BooleanField(default=False)
    # The game is annulled because of this player.
    is_annulled = models.BooleanField(default=False)
    # Only the computer's seat has one.
    level = models.PositiveSmallIntegerField(null=True)
    # Copied from the game, so that the seats of live games have a small index of their own.
    is_correspondence = models.BooleanField(default=False)
    # Set while the player of a live game has no socket at its table.
    away_since = models.BigIntegerField(null=True)

    objects = SeatQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="seat_history", fields=["user", "-ended_at", "-game"]),
            models.Index(
                name="seat_of_deleted",
                fields=["deleted_user"],
                condition=Q(deleted_user__isnull=False),
            ),
            models.Index(
                name="seat_live",
                fields=["game"],
                condition=Q(ended_at=None, is_correspondence=False),
            ),
            # With no statistics, SQLite takes the index that matches the most columns.
            models.Index(
                name="seat_live_by_user",
                fields=["user", "ended_at"],
                condition=Q(ended_at=None, is_correspondence=False),
            ),
            models.Index(name="seat_annulled", fields=["user"], condition=Q(is_annulled=True)),
            models.Index(
                name="seat_imported_name", fields=["name_key", "name"], condition=Q(name_key__gt="")
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="one_seat_a_colour", fields=["game", "colour"]),
            models.UniqueConstraint(name="one_seat_a_player", fields=["game", "user"]),
        ]

    def __str__(self) -> str:
        return str(self.user) if self.user else self.nick

    @property
    def nick(self) -> str:
        """The player's nick today, since a guest may have signed up. It has no bot's mark."""
        if self.level:
            return _("Computer, level %d") % self.level
        if self.user:
            return self.user.nick
        return self.name or (_("(no name)") if self.game.is_imported else _("(deleted account)"))

    @property
    def occupant(self) -> User | Computer | None:
        """Who sits here. None in an imported game, or if the account is deleted."""
        return Computer(self.level) if self.level else self.user

    @property
    def is_computer(self) -> bool:
        return bool(self.level)

    @property
    def rating(self) -> str:
        if self.rating_before is None or self.game.is_annulled:
            return ""
        return format_rating(self.rating_before, is_provisional=self.was_provisional)

    @property
    def rating_change(self) -> str:
        if self.rating_after is None or self.rating_before is None:
            return ""
        return signed(self.rating_after - self.rating_before)
