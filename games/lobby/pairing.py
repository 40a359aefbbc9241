"""Pairs players who wait for the same setting: near in rating at first, and less so with time."""

from collections.abc import Iterator, Set

from django.db import transaction
from django.db.models import Q

from accounts import rate_limits
from accounts.models import Relationship, User
from games.lobby import invitations
from games.lobby.presets import PRESETS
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


def wait(player: User, setting: str, now: int) -> None:
    """Puts a player in the queue for a preset. That counts as inviting, so rule G2 holds."""
    if player.is_bot:
        raise GameRefusal("not-for-bots")
    variant = PRESETS[setting].options.variant
    check_may_invite(player, variant)
    rate_limits.hit("invitations", str(player.pk))
    [rating] = ratings_of([player.pk], variant)
    columns = {"setting": setting, "rating": rating.value, "since": now, "seen_at": now}
    Seek.objects.update_or_create(user=player, defaults=columns | {"game": None, "no_show": ""})
    notify_lobby_changed()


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

    `pages` has the user's id and the preset of each open page that shows a wait. A seek is paired
    only while a page shows it.
    """
    # Locked, so that neither another worker nor an invitation gives a player a second game.
    players = User.objects.select_for_update(skip_locked=True, no_key=True).filter(is_bot=False)
    free = list(
        players.filter(pk__in={user_id for user_id, _ in pages}).values_list("pk", flat=True)
    )
    seeks = Seek.objects.select_for_update(of=["self"]).filter(user__in=free, game=None)
    active_seeks = [
        seek
        for seek in seeks.select_related("user").order_by("setting", "rating")
        if (seek.user_id, seek.setting) in pages and seek.setting in PRESETS
    ]
    for seek in active_seeks:
        # Time away does not widen the gap in ratings.
        seek.since += now - seek.seen_at if now - seek.seen_at > PAUSED_AFTER_MS else 0
        seek.seen_at = now
    Seek.objects.bulk_update(active_seeks, ["since", "seen_at"])
    games = []
    for one, other in _matches(active_seeks, now):
        sides = seated(one.user, None, other.user)
        options, control = PRESETS[one.setting]
        games.append(new_game(options, control, sides, source=Source.PAIRING, is_rated=True))
    if games:
        start_games(games, now)
    return games


def _matches(seeks: list[Seek], now: int) -> Iterator[tuple[Seek, Seek]]:
    """`seeks` are in order of setting, and then of rating."""
    blocked = Relationship.objects.blocks_either_way([seek.user_id for seek in seeks])
    possible = [
        (one, other)
        for index, one in enumerate(seeks)
        for other in seeks[index + 1 : index + 1 + _MAX_CANDIDATES_PER_SEEK]
        if other.setting == one.setting
        and other.rating - one.rating <= _max_rating_gap(max(one.since, other.since), now)
        and other.user_id not in blocked[one.user_id]
    ]
    taken: set[Seek] = set()
    for one, other in sorted(possible, key=lambda pair: pair[1].rating - pair[0].rating):
        if taken.isdisjoint((one, other)):
            taken |= {one, other}
            yield one, other


def _max_rating_gap(since: int, now: int) -> float:
    return INITIAL_RATING_GAP + RATING_GAP_PER_SECOND * max(0, now - since) / 1000
