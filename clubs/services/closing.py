"""A club that has lost its leaders, been taken down, or is to be deleted."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import Club, User
from accounts.models.club import Role
from accounts.services import identity
from clubs.pupils.roster import delete_pupil
from clubs.services import members
from clubs.services.locking import lock_as_leader
from games.history import totals
from games.models import Game, Seat

RETENTION = timedelta(days=180)
"""A closed club is kept so long, in case staff give it a leader or restore it."""
_STATE = ("closed_at", "is_taken_down")


def on_player_departed(user: User, **signal: object) -> None:
    """A club passes to its longest-standing member. A class is closed, and never passes on."""
    led = Club.objects.open().filter(memberships__user=user, memberships__role=Role.LEADER)
    for club in led.select_for_update(no_key=True, of=["self"]).order_by("pk"):
        if club.leaders().exclude(pk=user.pk).exists():
            continue
        others = club.memberships.current().filter(user__is_muted=False, user__is_bot=False)
        if not club.is_class and (heir := others.exclude(user=user).order_by("pk").first()):
            members.make_leader(club, heir.user)
        else:
            _close(club)


def reopen_for(user: User) -> None:
    """Undoes the closing that a leader's ban caused."""
    led = user.memberships.filter(role=Role.LEADER).values("club")
    for club in Club.objects.filter(pk__in=led, is_taken_down=False).exclude(closed_at=None):
        restore(club)


@transaction.atomic
def take_down(club: Club) -> None:
    club.is_taken_down = True
    _close(club)


@transaction.atomic
def restore(club: Club, new_leader: User | None = None) -> None:
    """It stays closed if it has no leader even so."""
    if new_leader or club.memberships.filter(role=Role.LEADER, user__is_banned=False).exists():
        club.closed_at = None
    club.is_taken_down = False
    club.save(update_fields=_STATE)
    if new_leader:
        members.make_leader(club, new_leader)


def delete(club_id: str, leader: User) -> None:
    with transaction.atomic():
        club = lock_as_leader(club_id, leader)
        if not club.is_class:
            club.delete()
            return
        # If what follows is cut short, the hourly job finishes it.
        club.closed_at = timezone.now() - RETENTION
        take_down(club)
    _erase(club)


def delete_long_closed() -> None:
    for club in Club.objects.filter(closed_at__lte=timezone.now() - RETENTION):
        _erase(club)


def _close(club: Club) -> None:
    club.closed_at = club.closed_at or timezone.now()
    club.save(update_fields=_STATE)
    if club.is_class:
        for user_id in club.memberships.values_list("user", flat=True):
            identity.close_sockets(user_id)


def _erase(club: Club) -> None:
    """A transaction for each pupil, so that moves need not wait for a whole class."""
    outsiders = Seat.objects.filter(game=OuterRef("pk"), user__isnull=False).exclude(
        user__in=club.memberships.values("user")
    )
    within = Game.objects.of_class(club.pk).filter(~Exists(outsiders))
    game_ids = list(within.values_list("pk", flat=True))
    for pupil in club.pupils.all():
        delete_pupil(pupil)
    Club.objects.filter(pk=club.pk).delete()
    for game_id in game_ids:
        game = Game.objects.filter(pk=game_id)
        with transaction.atomic(), totals.recounting(game):
            game.delete()
