"""Pairs players who wait for the same setting: near in rating at first, and less so with time."""

from collections.abc import Collection, Iterator, Set
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import rate_limits
from accounts.models import Relationship, User
from games.lobby import invitations
from games.lobby.presets import PRESETS, presets_among
from games.lobby.start import new_game, seated, start_games
from games.models import Game, Invitation, Seek, Source, Terms
from games.play.refusals import GameRefusal
from games.ratings.services import ratings_of
from games.rules.permissions import check_may_invite
from games.signals import notify_lobby_changed
from kropki.clock import TimeControl
from runtime import timestamps

INITIAL_RATING_GAP = 100
RATING_GAP_PER_SECOND = 20
# Long enough to load the next page, or to reconnect.
PAUSED_AFTER_MS = 15_000
# Until then, a wait goes on when the player comes back.
SEEK_EXPIRY_MS = 60 * 60 * 1000
CORRESPONDENCE_CONTROL = TimeControl.correspondence(3)
_MAX_CANDIDATES_PER_SEEK = 10


class _Entry(NamedTuple):
    """A seek in one of its queues."""

    setting: str
    rating: float
    seek: Seek


def wait(player: User, settings: Collection[str], now: int) -> None:
    """Puts a player in the queues of these presets alone. It is inviting, so rule G2 holds."""
    if player.is_bot:
        raise GameRefusal("not-for-bots")
    for setting in settings:
        check_may_invite(player, PRESETS[setting].options.variant)
    rate_limits.hit("invitations", str(player.pk))
    columns = {"ratings": ratings_for(player, settings), "since": now, "seen_at": now}
    Seek.objects.update_or_create(user=player, defaults=columns | {"game": None, "no_show": ""})
    notify_lobby_changed()


def ratings_for(player: User, settings: Collection[str]) -> dict[str, float]:
    variants = {setting: PRESETS[setting].options.variant for setting in settings}
    ratings = {each: ratings_of([player.pk], each)[0].value for each in set(variants.values())}
    return {setting: ratings[variant] for setting, variant in variants.items()}


@transaction.atomic
def change_queues(player: User, setting: str, now: int, *, joins: bool) -> None:
    """Adds one queue to a player's wait, or takes one away."""
    # Locked, so that no pairing and no other tab changes the wait meanwhile.
    User.objects.lock(player.pk)
    seek = Seek.objects.filter(user=player, game=None).first()
    before = set(presets_among(seek.ratings if seek else ()))
    after = before | {setting} if joins else before - {setting}
    if after and after != before:
        wait(player, after, now)
    elif before and not after:
        stop_waiting(player)


def unpaused_seeks(now: int) -> QuerySet[Seek]:
    """The waits that a page has shown lately, and that have no game yet."""
    return Seek.objects.filter(game=None, seen_at__gt=now - PAUSED_AFTER_MS)


def stop_waiting(player: User) -> None:
    Seek.objects.filter(Q(game=None) | Q(no_show=Seek.NoShow.OWN), user=player).delete()
    notify_lobby_changed()


@transaction.atomic
def invite_by_correspondence(player: User, setting: str) -> Invitation:
    """Swaps a wait for a correspondence invitation on a preset's board, unless one is open."""
    User.objects.lock(player.pk)
    stop_waiting(player)
    options = PRESETS[setting].options
    terms = Terms.columns(options, CORRESPONDENCE_CONTROL)
    earlier = Invitation.objects.listed().open().filter(inviter=player, **terms).first()
    return earlier or invitations.invite(player, options, CORRESPONDENCE_CONTROL)


def delete_stale_seeks() -> None:
    Seek.objects.filter(seen_at__lt=timestamps.now_ms() - SEEK_EXPIRY_MS).delete()


@transaction.atomic
def pair(pages: Set[tuple[int, str]], now: int) -> list[Game]:
    """Starts games between matching seeks, and returns them.

    `pages` has the user's id with each preset that an open page shows them as waiting for. A seek
    is paired only in a queue that a page shows.
    """
    # Locked, so that neither another worker nor an invitation gives a player a second game.
    players = User.objects.select_for_update(skip_locked=True, no_key=True).filter(is_bot=False)
    free = list(
        players.filter(pk__in={user_id for user_id, _ in pages}).values_list("pk", flat=True)
    )
    seeks = Seek.objects.select_for_update(of=["self"]).filter(user__in=free, game=None)
    shown = (
        _Entry(setting, seek.ratings[setting], seek)
        for seek in seeks.select_related("user")
        for setting in presets_among(seek.ratings)
        if (seek.user_id, setting) in pages
    )
    entries = sorted(shown, key=lambda each: ([*PRESETS].index(each.setting), each.rating))
    active_seeks = list({entry.seek for entry in entries})
    for seek in active_seeks:
        # Time away does not widen the gap in ratings.
        seek.since += now - seek.seen_at if now - seek.seen_at > PAUSED_AFTER_MS else 0
        seek.seen_at = now
    Seek.objects.bulk_update(active_seeks, ["since", "seen_at"])
    games = []
    for one, other in _matches(entries, now):
        sides = seated(one.seek.user, None, other.seek.user)
        options, control = PRESETS[one.setting]
        games.append(new_game(options, control, sides, source=Source.PAIRING, is_rated=True))
    if games:
        start_games(games, now)
    return games


def _matches(entries: list[_Entry], now: int) -> Iterator[tuple[_Entry, _Entry]]:
    """`entries` are in order of setting, and then of rating."""
    blocked = Relationship.objects.blocks_either_way({each.seek.user_id for each in entries})
    possible = [
        (one, other)
        for index, one in enumerate(entries)
        for other in entries[index + 1 : index + 1 + _MAX_CANDIDATES_PER_SEEK]
        if other.setting == one.setting
        and other.rating - one.rating <= _max_rating_gap(max(one.seek.since, other.seek.since), now)
        and other.seek.user_id not in blocked[one.seek.user_id]
    ]
    taken: set[Seek] = set()
    for one, other in sorted(possible, key=lambda pair: pair[1].rating - pair[0].rating):
        if taken.isdisjoint((one.seek, other.seek)):
            taken |= {one.seek, other.seek}
            yield one, other


def _max_rating_gap(since: int, now: int) -> float:
    return INITIAL_RATING_GAP + RATING_GAP_PER_SECOND * max(0, now - since) / 1000
