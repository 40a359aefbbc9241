"""Tells those who have asked that a friend has arrived, or that someone is looking for a game."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.locales import zone_named
from accounts.models import Relationship, User
from accounts.models.privacy import Concealment
from games.lobby.arranging import LOBBY_PAGE
from games.lobby.pairing import unpaused_seeks
from games.models import Invitation, Seat
from notifications.models import Kind, Notification
from notifications.services import Draft, notify_many
from players.models import Alerts
from realtime.models import LastVisit
from realtime.presence import online_for
from runtime import timestamps

MAX_ARRIVALS_A_DAY = 20
"""For each follower, who is also told of each player at most once a day."""
SEEK_INTERVAL = timedelta(hours=1)
_DAY = timedelta(days=1)
_RETRY_INTERVAL = timedelta(minutes=1)
_WORTH_PUSHING_FOR = timedelta(minutes=15)
_MAX_TOLD_AT_ONCE = 200
_MAX_SEEKERS_READ = 50


def _still_online(notifications: Sequence[Notification]) -> list[Notification]:
    actors = {each.actor_id for each in notifications if each.actor_id}
    online = set(
        LastVisit.objects.filter(user__in=actors, is_online=True).values_list("user", flat=True)
    )
    concealment = Concealment(online)
    return [
        each
        for each in _recent(notifications, _DAY)
        if each.actor_id in online and not concealment.hides(each.actor_id, each.user_id)
    ]


def _still_sought(notifications: Sequence[Notification]) -> list[Notification]:
    if not (recent := _recent(notifications, SEEK_INTERVAL)):
        return []
    able = _with_an_opponent({each.user_id for each in recent}, _seekers())
    return [each for each in recent if each.user_id in able]


def _recent(notifications: Sequence[Notification], age: timedelta) -> list[Notification]:
    """An old one must not come back with a later visit."""
    since = timezone.now() - age
    return [each for each in notifications if each.created_at > since]


def _pushed_until(notification: Notification) -> datetime:
    return notification.created_at + _WORTH_PUSHING_FOR


ARRIVAL = Kind(
    "arrival",
    _("A player I follow comes online"),
    lambda notification: _("%(nick)s is online.") % {"nick": notification.actor_nick},
    holds=_still_online,
    timed_until=_pushed_until,
    is_for=lambda user: not user.is_pupil,
)
SEEK = Kind(
    "seek",
    _("Someone is looking for a game"),
    # It names nobody, since they may hide their presence.
    lambda notification: str(_("Someone is looking for a game.")),
    holds=_still_sought,
    timed_until=_pushed_until,
    is_for=lambda user: not user.is_pupil,
)


def arrival_drafts(arrived: Collection[int]) -> list[Draft]:
    """What to tell these players' followers. The limits are counted in earlier notifications."""
    shown = User.objects.filter(online_for(None), pk__in=arrived)
    urls = {player.pk: player.get_absolute_url() for player in shown.only("nick")}
    follows = Relationship.objects.filter(
        other__in=urls, kind=Relationship.Kind.FOLLOWS, owner__alerts__of_arrivals=True
    )
    pairs, now = list(follows.values_list("owner", "other")), timezone.now()
    earlier = Notification.objects.filter(user__in={pk for pk, _ in pairs}, kind=ARRIVAL.name)
    told = {
        (user_id, actor_id)
        for user_id, actor_id, at in earlier.values_list("user", "actor", "created_at")
        if now - at < _DAY
    }
    counts, drafts = Counter(user_id for user_id, _ in told), []
    for follower, player in pairs:
        if (follower, player) not in told and counts[follower] < MAX_ARRIVALS_A_DAY:
            counts[follower] += 1
            drafts.append(Draft(ARRIVAL, follower, urls[player], "", player, _stamp(now)))
    return drafts


def has_seeks_to_tell_of() -> bool:
    return _due_for_seeks(timezone.now()).exists() and bool(_seekers())


@transaction.atomic
def tell_of_seeks() -> None:
    now = timezone.now()
    due = _due_for_seeks(now).select_related("user")
    found = list(due.select_for_update(of=["self"]).order_by("seeks_due_at")[:_MAX_TOLD_AT_ONCE])
    user_ids = {each.user_id for each in found}
    playing = Seat.objects.live().filter(user__in=user_ids, game__computer="", away_since=None)
    free = _with_an_opponent(user_ids - {*playing.values_list("user", flat=True)}, _seekers())
    drafts = []
    for alerts in found:
        local = now.astimezone(zone_named(alerts.user.time_zone) or UTC)
        if not alerts.includes_hour(local.hour):
            alerts.seeks_due_at = local.replace(minute=0, second=0, microsecond=0).astimezone(
                UTC
            ) + timedelta(hours=1)
        elif alerts.user_id in free:
            alerts.seeks_due_at = now + SEEK_INTERVAL
            drafts.append(Draft(SEEK, alerts.user_id, LOBBY_PAGE, data=_stamp(now)))
        else:
            alerts.seeks_due_at = now + _RETRY_INTERVAL
    Alerts.objects.bulk_update(found, ["seeks_due_at"])
    notify_many(drafts)


def _due_for_seeks(now: datetime) -> QuerySet[Alerts]:
    return Alerts.objects.filter(of_seeks=True, seeks_due_at__lte=now)


def _stamp(now: datetime) -> dict[str, int]:
    """Makes a notification differ from the one before, so that it is delivered again."""
    return {"at": timestamps.from_datetime(now)}


def _seekers() -> set[int]:
    """The people who wait through Play now, or are online with a live invitation to anyone."""
    seeks = unpaused_seeks(timestamps.now_ms())
    invitations = (
        Invitation.objects.listed()
        .open()
        .filter(days=0, inviter__is_bot=False, inviter__last_visit__is_online=True)
    )
    return {
        *seeks.values_list("user", flat=True)[:_MAX_SEEKERS_READ],
        *invitations.values_list("inviter", flat=True)[:_MAX_SEEKERS_READ],
    }


def _with_an_opponent(user_ids: set[int], seekers: set[int]) -> set[int]:
    """Those who are not looking themselves, and could play one who is."""
    blocked = Relationship.objects.blocks_either_way(seekers)
    return {pk for pk in user_ids - seekers if seekers - blocked[pk]}
