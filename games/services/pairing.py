"""Pairs players who wait for the same setting: near in rating at first, and less so with time."""

from collections import defaultdict
from collections.abc import Iterator, Set

from django.db import transaction

from accounts import rates
from accounts.models import Tie, User
from games.models import Game, Seek
from games.ratings.services import ratings_of
from games.rules.policy import check_may_invite
from games.services.start import seated, start_game
from games.signals import announce_lobby_change
from games.usual import SETTINGS

FIRST_GAP = 100
GAP_GAINED_A_SECOND = 20
# Long enough to load the waiting page, or to reconnect it.
PATIENCE = 15_000
_NEIGHBOURS_TRIED = 10


def wait(player: User, setting: str, now: int) -> None:
    """Waiting is inviting, so rule G2 holds."""
    variant = SETTINGS[setting].options.variant
    check_may_invite(player, variant)
    rates.spend("invitations", str(player.pk))
    [rating] = ratings_of([player.pk], variant)
    columns = {"setting": setting, "rating": rating.value, "since": now, "seen_at": now}
    Seek.objects.update_or_create(user=player, defaults=columns | {"game": None})
    announce_lobby_change()


def stop_waiting(player: User) -> None:
    Seek.objects.filter(user=player, game=None).delete()
    announce_lobby_change()


def anyone_waits() -> bool:
    return Seek.objects.exists()


@transaction.atomic
def pair(present: Set[int], now: int) -> list[Game]:
    """`present` are the users who have the waiting page open."""
    # Locked, so that two workers cannot both pair one player.
    locked = Seek.objects.select_for_update(skip_locked=True, of=["self"])
    seeks = list(locked.select_related("user").order_by("rating"))
    here = [seek for seek in seeks if seek.user_id in present and not seek.game_id]
    gone = [seek.pk for seek in seeks if seek not in here and now - seek.seen_at > PATIENCE]
    Seek.objects.filter(pk__in=gone).delete()
    Seek.objects.filter(pk__in=[seek.pk for seek in here]).update(seen_at=now)
    games = []
    for one, other in _matches(here, now):
        players = seated(one.user, None, other.user)
        games.append(start_game(*SETTINGS[one.setting], players, now, is_rated=True))
    return games


def _matches(seeks: list[Seek], now: int) -> Iterator[tuple[Seek, Seek]]:
    blocked = Tie.objects.by_owner(Tie.Kind.BLOCKS, [seek.user_id for seek in seeks])
    pools: defaultdict[str, list[Seek]] = defaultdict(list)
    for seek in seeks:
        if seek.setting in SETTINGS:
            pools[seek.setting].append(seek)
    possible = [
        (one, other)
        for pool in pools.values()
        for index, one in enumerate(pool)
        for other in pool[index + 1 : index + 1 + _NEIGHBOURS_TRIED]
        if other.rating - one.rating <= _gap_allowed(max(one.since, other.since), now)
        and other.user_id not in blocked[one.user_id]
        and one.user_id not in blocked[other.user_id]
    ]
    taken: set[Seek] = set()
    for one, other in sorted(possible, key=lambda pair: pair[1].rating - pair[0].rating):
        if taken.isdisjoint((one, other)):
            taken |= {one, other}
            yield one, other


def _gap_allowed(since: int, now: int) -> float:
    return FIRST_GAP + GAP_GAINED_A_SECOND * (now - since) / 1000
