"""The bar at the top of every page: a player's place in the queue, or a call to their table."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.safestring import SafeString

from games.lobby.arranging import WAITING_PAGE
from games.lobby.presets import PRESETS
from games.models import Seat, Seek
from kropki import Colour


class Place(NamedTuple):
    setting: str | None = None
    """The preset that the player waits for."""
    is_paused: bool = False
    """Their clock runs in a game against a person, which no page should take them away from."""
    paired: str | None = None
    """The address of a game from the queue or from an event, until both sides have moved in it."""
    no_show: str = ""
    """A `Seek.NoShow`."""

    def bar(self, page: str) -> SafeString:
        """Empty on the page that it would lead to."""
        is_shown = self != Place() and page != (WAITING_PAGE if self.setting else self.paired)
        return _bar(self, translation.get_language()) if is_shown else SafeString()


def places_of(user_ids: Collection[int]) -> dict[int | None, Place]:
    seeks = Seek.objects.filter(user__in=user_ids, setting__in=PRESETS)
    places: dict[int | None, Place] = {}
    for user_id, setting, no_show, game_id, ended_at, moves in seeks.values_list(
        "user", "setting", "no_show", "game", "game__ended_at", "game__moves"
    ):
        if game_id is None:
            places[user_id] = Place(setting, no_show=no_show)
        elif no_show == Seek.NoShow.OWN:
            places[user_id] = Place(no_show=no_show)
        elif ended_at is None and moves < len(Colour):
            places[user_id] = Place(paired=reverse("games:game", args=[game_id]))
    waiting = [user_id for user_id, place in places.items() if place.setting]
    timed = Seat.objects.live().filter(game__computer="", game__main_ms__isnull=False)
    for user_id in timed.filter(user__in=waiting).values_list("user", flat=True):
        places[user_id] = places[user_id]._replace(is_paused=True)
    calls = _calls_to_tournaments(user_ids)
    # Not away from a table at which their clock is running.
    playing = timed.filter(user__in=calls, game__moves__gte=len(Colour))
    for called in calls.keys() - set(playing.values_list("user", flat=True)):
        places[called] = Place(paired=reverse("games:game", args=[calls[called]]))
    return places


def _calls_to_tournaments(user_ids: Collection[int]) -> dict[int | None, str]:
    """Maps a user's id to the event's live game that has just begun for them."""
    new = Seat.objects.live().filter(game__round__gt=0, game__moves__lt=len(Colour))
    return dict(new.filter(user__in=user_ids).values_list("user", "game"))


# The language is among the arguments only as a part of the cache's key.
@lru_cache(maxsize=512)
def _bar(place: Place, language: str) -> SafeString:
    context = {"place": place, "preset": PRESETS.get(place.setting or "")}
    return render_to_string("lobby/place.html", context)
