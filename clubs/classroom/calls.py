"""Takes pupils, from whatever page they have open, to a new game or to the teacher's study."""

from collections.abc import Collection, Set
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from clubs.models import Call
from clubs.services.locking import lock_as_leader
from games.lobby.places import Place, table_url
from games.models import Seat, Source
from games.signals import notify_lobby_changed
from kropki import Colour
from runtime import timestamps
from runtime.id_lists import among
from studies.models import Study
from studies.services import present

DURATION = timedelta(minutes=45)
"""A pupil who logs in this late is still taken to the study."""
_NEW_COMPUTER_GAME = timedelta(minutes=1)


def current() -> QuerySet[Call]:
    return Call.objects.filter(made_at__gt=timezone.now() - DURATION, club__closed_at=None)


@transaction.atomic
def call(club_id: str, teacher: User, study_id: str) -> Study:
    club = lock_as_leader(club_id, teacher)
    study = get_object_or_404(Study.objects.of_club(club), pk=study_id)
    present(study, teacher)
    Call.objects.update_or_create(club=club, defaults={"study": study, "made_at": timezone.now()})
    notify_lobby_changed()
    return study


@transaction.atomic
def end_call(club_id: str, teacher: User) -> None:
    Call.objects.filter(club=lock_as_leader(club_id, teacher)).delete()
    notify_lobby_changed()


def places_of(pupil_ids: Collection[int], playing: Set[int | None]) -> dict[int, Place]:
    """A pupil whose clock is running is shown the call, and not taken away."""
    # The odd one out plays the computer. A pupil who began such a game is at its table already.
    is_new = Q(game__source=Source.CLASS) | Q(
        game__source=Source.COMPUTER, game__started_at__gt=timezone.now() - _NEW_COMPUTER_GAME
    )
    seats = Seat.objects.live().filter(user__in=among(pupil_ids), game__moves__lt=len(Colour))
    places = {
        user_id: Place(paired=table_url(game_id))
        for user_id, game_id in seats.filter(is_new).order_by("pk").values_list("user", "game")
        if user_id not in playing
    }
    calls = current().filter(club__pupils__in=among(pupil_ids), study__club=F("club"))
    for user_id, study_id, made_at in calls.values_list("club__pupils", "study", "made_at"):
        url = reverse("studies:study", args=[study_id])
        # A page answers each address once, and this may be a second call to the same study.
        stamped = f"{url}?{timestamps.from_datetime(made_at)}"
        places[user_id] = Place(lesson=url, paired=None if user_id in playing else stamped)
    return places
