"""The bar at the top of every page: a player's place in the queue, or a call to their table."""

from collections.abc import Callable, Collection, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse
from django.utils.safestring import SafeString

from games.lobby.arranging import WAITING_PAGE
from games.lobby.fragments import fragment
from games.lobby.presets import PRESETS, presets_among
from games.models import Seat, Seek, Source
from kropki import Colour
from runtime.id_lists import among


class Place(NamedTuple):
    settings: tuple[str, ...] = ()
    """The presets that the player waits for."""
    is_paused: bool = False
    """Their clock runs in a game against a person, which no page should take them away from."""
    paired: str | None = None
    """The address of a game from the queue or a tournament, until both sides have moved in it."""
    no_show: str = ""
    """A `Seek.NoShow`."""
    lesson: str = ""
    """The address that a pupil's teacher has called the class to. `paired` takes them there."""

    def bar(self, page: str, language: str) -> SafeString:
        """Empty on the page that it would lead to."""
        target = WAITING_PAGE if self.settings else self.lesson or self.paired
        if self == Place() or page == target:
            return SafeString()
        return fragment(
            "place", language, place=self, presets=tuple(map(PRESETS.get, self.settings))
        )


@lru_cache(maxsize=4096)
def table_url(game_id: str) -> str:
    """Kept, since every second asks it of each player's game."""
    return reverse("games:game", args=[game_id])


PupilsPlaces = Callable[[Collection[int], Set[int | None]], Mapping[int, Place]]
"""Takes the ids of some pupils, and of the users whose clocks are running."""
_pupils_places: list[PupilsPlaces] = []


def register_for_pupils(places: PupilsPlaces) -> None:
    _pupils_places.append(places)


def _places_in_queue(user_ids: Collection[int]) -> dict[int | None, Place]:
    seeks = Seek.objects.filter(user__in=among(user_ids))
    places: dict[int | None, Place] = {}
    for user_id, ratings, no_show, game_id, ended_at, moves in seeks.values_list(
        "user", "ratings", "no_show", "game", "game__ended_at", "game__moves"
    ):
        if game_id is None:
            places[user_id] = Place(presets_among(ratings), no_show=no_show)
        elif no_show == Seek.NoShow.OWN:
            places[user_id] = Place(no_show=no_show)
        elif ended_at is None and moves < len(Colour):
            places[user_id] = Place(paired=table_url(game_id))
    return places


def places_of(
    user_ids: Collection[int], pupil_ids: Collection[int] = ()
) -> dict[int | None, Place]:
    places, calls, playing = _places_in_queue(user_ids), {}, set()
    seats = Seat.objects.live().filter(user__in=among(user_ids), game__computer="")
    for user_id, game_id, source, moves, main_ms in seats.values_list(
        "user", "game", "game__source", "game__moves", "game__main_ms"
    ):
        is_timed, has_begun = main_ms is not None, moves >= len(Colour)
        if is_timed and places.get(user_id, Place()).settings:
            places[user_id] = places[user_id]._replace(is_paused=True)
        if is_timed and has_begun:
            playing.add(user_id)
        if source == Source.TOURNAMENT and not has_begun:
            calls[user_id] = game_id
    # A tournament calls nobody away from a table at which their clock is running.
    for called in calls.keys() - playing:
        places[called] = Place(paired=table_url(calls[called]))
    for read in _pupils_places if pupil_ids else ():
        places.update(read({*pupil_ids} - calls.keys(), playing).items())
    return places
