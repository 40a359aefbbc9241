"""What becomes of a club's tournaments when someone leaves it, and when it is deleted."""

from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Club, User
from accounts.models.club import Role
from tournaments.models import UNFINISHED, State, Tournament
from tournaments.services import entries, lifecycle, organising


def on_membership_changed(club: Club, user: User, **signal: object) -> None:
    if club.has_member(user.pk):
        return
    concerned = Q(club=club) | Q(tournament__club=club)
    unfinished = user.entries.filter(concerned, tournament__state__in=UNFINISHED)
    for tournament_id in unfinished.order_by("tournament").values_list("tournament", flat=True):
        tournament = lifecycle.lock(tournament_id)
        for entry in tournament.entries.filter(user=user):
            if not entries.belongs(tournament, entry):
                entries.take_out(tournament, entry, timezone.now())
            elif entry.club == club and entry.seed is None:
                tournament.entries.filter(pk=entry.pk).update(club=None)
                tournament.revise()


def on_club_deleted(instance: Club, **signal: object) -> None:
    """A class's own events go with it. Others stay as closed, or as limited, as they were."""
    # Not `leaders()`, which has none by now, since a club is closed before it is deleted.
    leading = instance.memberships.filter(role=Role.LEADER, user__is_banned=False)
    leaders = leading.order_by("pk").values_list("user", flat=True)
    own = Tournament.objects.filter(Q(club=instance) | Q(rival=instance)).order_by("pk")
    for tournament_id in own.values_list("pk", flat=True):
        tournament = lifecycle.lock(tournament_id)
        if instance.is_class and set(tournament.sides) <= {instance, None}:
            tournament.delete()
            transaction.on_commit(partial(organising.remove_name_from_games, tournament_id))
            continue
        if not instance.is_class and instance in tournament.sides:
            tournament.organisers.add(*leaders[: organising.MAX_ORGANISERS])
        tournament.weekly_zone = ""
        tournament.revise()
        if tournament.state == State.OPEN and tournament.is_for_club:
            lifecycle.cancel(tournament, timezone.now(), "club-deleted")
