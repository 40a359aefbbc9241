"""The bar at the top of every page: a player's place in the queue, or a call to their table."""

from collections.abc import Collection
from typing import NamedTuple

from django.urls import reverse
from django.utils.safestring import SafeString

from games.lobby.arranging import WAITING_PAGE
from games.lobby.fragments import fragment
from games.lobby.presets import PRESETS
from games.models import Seat, Seek, Source
from kropki import Colour


class Place(NamedTuple):
    setting: str | None = None
    """The preset that the player waits for."""
    is_paused: bool = False
    """Their clock runs in a game against a person, which no page should take them away from."""
    paired: str | None = None
    """The address of a game from the queue or a tournament, until both sides have moved in it."""
    no_show: str = ""
    """A `Seek.NoShow`."""

    def bar(self, page: str, language: str) -> SafeString:
        """Empty on the page that it would lead to."""
        if self == Place() or page == (WAITING_PAGE if self.setting else self.paired):
            return SafeString()
        return fragment("place", language, place=self, preset=PRESETS.get(self.setting or ""))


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
    new = Seat.objects.live().filter(game__source=Source.TOURNAMENT, game__moves__lt=len(Colour))
    calls = dict(new.filter(user__in=user_ids).values_list("user", "game"))
    # A tournament calls nobody away from a table at which their clock is running.
    playing = timed.filter(user__in=calls, game__moves__gte=len(Colour))
    for called in calls.keys() - set(playing.values_list("user", flat=True)):
        places[called] = Place(paired=reverse("games:game", args=[calls[called]]))
    return places
