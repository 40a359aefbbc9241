"""Pairing a class, and ending its games."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from random import SystemRandom

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts import rate_limits
from accounts.models import Club, Relationship, User
from clubs.classroom import matching
from clubs.forms import PairingForm
from clubs.models import Call
from clubs.refusals import ClubRefusal
from clubs.services.locking import lock_as_leader
from games.lobby import computer_games
from games.lobby.start import new_game, start_games
from games.models import Game, Seat, Source
from games.models.game import GameQuerySet
from games.play.locking import lock_games
from games.ratings.services import ratings_of
from kropki import Colour
from kropki.colours import ByColour
from kropki.computer.thought import LEVELS
from kropki.results import Ending, Result
from runtime import timestamps
from runtime.errors import Refusal

_RECENT = timedelta(days=30)
_MAX_RECENT_GAMES = 10


def free_pupils(club: Club) -> QuerySet[User]:
    """A game with no clock that a pupil has left keeps them from no other."""
    is_held = Q(away_since=None) | Q(game__main_ms__isnull=False)
    playing = Seat.objects.live().filter(is_held, user__classroom=club, game__computer="")
    return club.pupils.filter(is_banned=False).exclude(pk__in=playing.values("user"))


@transaction.atomic
def pair(club_id: str, teacher: User, form: PairingForm) -> list[User]:
    """Starts a game for each chosen pupil, or for all who are online.

    The odd one out plays the computer. Returns those who could not even do that.
    """
    club = lock_as_leader(club_id, teacher)
    # Locked, so that no other game of theirs begins meanwhile.
    User.objects.lock(*club.pupils.values_list("pk", flat=True))
    chosen = form.cleaned_data["pupils"]
    is_wanted = Q(pk__in=chosen) if chosen else Q(last_visit__is_online=True)
    pupils = free_pupils(club).filter(is_wanted).in_bulk()
    pairs, left_over = matching.pair(_entrants(pupils, form.options().variant), SystemRandom())
    if not pairs:
        raise ClubRefusal("nobody-to-pair")
    rate_limits.hit("invitations", str(teacher.pk))
    options, control, has_live_count = form.options(), form.time_control(), form.has_live_count()
    games = [
        new_game(
            options,
            control,
            ByColour(pupils[blue], pupils[red]),
            source=Source.CLASS,
            is_rated=form.cleaned_data["stakes"] == "rated",
            has_live_count=has_live_count,
        )
        for blue, red in pairs
    ]
    start_games(games, timestamps.now_ms())
    Call.objects.filter(club=club).delete()
    return [pupils[pk] for pk in left_over if not _play_computer(pupils[pk], form)]


def running_games(club: Club) -> GameQuerySet:
    """The live games that a teacher has begun, or that the pupils have."""
    seats = Seat.objects.live().filter(user__classroom=club)
    return Game.objects.live().filter(pk__in=seats.values("game"))


@transaction.atomic
def abort_games(club_id: str, teacher: User) -> None:
    """For the end of a lesson. A tournament's games are its organisers' to decide."""
    games = running_games(lock_as_leader(club_id, teacher)).exclude(source=Source.TOURNAMENT)
    with lock_games(list(games.values_list("pk", flat=True)), timestamps.now_ms()) as locked_games:
        for locked in locked_games.values():
            if not locked.state.is_over:
                locked.end(Result(Ending.ABORTED))


def _play_computer(pupil: User, form: PairingForm) -> bool:
    with suppress(Refusal):
        computer_games.start(
            pupil,
            form.options(),
            None,
            colour=None,
            level=LEVELS[0],
            has_live_count=form.has_live_count(),
        )
        return True
    return False


def _entrants(user_ids: Collection[int], variant: str) -> list[matching.Pupil]:
    own = Seat.objects.filter(user__in=user_ids, ended_at__gt=timezone.now() - _RECENT)
    seats = Seat.objects.filter(game__in=own.values("game")).order_by("-ended_at")
    sides: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
    for game_id, colour, user_id in seats.values_list("game", "colour", "user"):
        sides[game_id][colour] = user_id
    played: defaultdict[int | None, list[tuple[int | None, int]]] = defaultdict(list)
    for side in sides.values():
        played[side[Colour.BLUE]].append((side[Colour.RED], 1))
        played[side[Colour.RED]].append((side[Colour.BLUE], -1))
    blocked = Relationship.objects.blocks_either_way(user_ids)
    return [
        matching.Pupil(
            pk,
            rating.value,
            tuple(opponent for opponent, _ in played[pk][:_MAX_RECENT_GAMES]),
            sum(blue for _, blue in played[pk][:_MAX_RECENT_GAMES]),
            blocked[pk],
        )
        for pk, rating in zip(user_ids, ratings_of(list(user_ids), variant), strict=True)
    ]
