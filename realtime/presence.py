"""Who is online. The leader stores each arrival and departure, so that any page can ask."""

import asyncio
from collections import deque
from collections.abc import Collection
from datetime import timedelta
from itertools import islice
from time import monotonic

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import User
from accounts.models.privacy import concealed_from
from realtime import rooms
from realtime.hub import hub
from realtime.models import LastVisit
from runtime import database

ONLINE_ROOM = "online"
MIN_ABSENCE = timedelta(minutes=5)
"""Someone who is back sooner has not arrived."""
_REREAD_AFTER_SECONDS = 10
# After a restart everyone comes at once, and moves must get their turns to be written.
_STORED_AT_ONCE = 200


def online_for(viewer_id: int | None, user_column: str = "pk") -> Q:
    """Filters for the users whom the viewer may know to be online."""
    visit = LastVisit.objects.filter(user=OuterRef(user_column), is_online=True)
    return Q(Exists(visit)) & ~concealed_from(viewer_id, user_column)


def announce_change(user_id: int) -> None:
    """Has pages learn again whether a user is online, since who may know that has changed."""
    if LastVisit.objects.filter(user=user_id, is_online=True).update(changed_at=timezone.now()):
        rooms.changed(ONLINE_ROOM)


class Tracker:
    def __init__(self) -> None:
        self.arrivals: deque[int] = deque(maxlen=10_000)
        """The ids of those who have arrived, for a job of the leader's to take."""
        self._stored: set[int] = set()
        self._read_at: float | None = None

    async def run(self) -> None:
        everyone = await hub.visitors.everyone(hub.heartbeat.cluster.peers)
        if everyone is None or hub.heartbeat.is_failing:
            return
        # Another worker may have led meanwhile.
        if self._read_at is None or monotonic() - self._read_at > _REREAD_AFTER_SECONDS:
            self._stored, self._read_at = await database.read(_stored_as_online), monotonic()
        online = {each.user_id for each in everyone if each.user_id}
        changed = iter(online ^ self._stored)
        while batch := set(islice(changed, _STORED_AT_ONCE)):
            self.arrivals += await database.write(store, batch & online, batch - online)
            self._stored ^= batch
            await asyncio.sleep(0)


@transaction.atomic
def store(came: Collection[int], left: Collection[int] = ()) -> set[int]:
    """Returns those of `came` who had been away for `MIN_ABSENCE`."""
    now = timezone.now()
    is_recent = Q(is_online=True) | Q(changed_at__gt=now - MIN_ABSENCE)
    back = set(LastVisit.objects.filter(is_recent, user__in=came).values_list("user", flat=True))
    # A deleted account's socket takes a moment to close. Locked, so that none is deleted meanwhile.
    existing = User.objects.select_for_update(no_key=True).filter(pk__in=[*came, *left])
    visits = [
        LastVisit(user_id=pk, is_online=pk in came, changed_at=now)
        for pk in existing.order_by("pk").values_list("pk", flat=True)
    ]
    LastVisit.objects.bulk_create(
        visits,
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["is_online", "changed_at"],
    )
    rooms.changed(ONLINE_ROOM)
    return set(came) - back


def _stored_as_online() -> set[int]:
    return set(LastVisit.objects.filter(is_online=True).values_list("user", flat=True))


tracker = Tracker()
