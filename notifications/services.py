"""What other apps call to tell a person something."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import Relationship, User
from accounts.services.mail import is_configured
from notifications import mail, push, tasks
from notifications.models import KINDS, Kind, Notification, PushSubscription, Subscriber
from runtime.id_lists import among
from runtime.task_queue import enqueue_many

PUSH_DELAY = timedelta(seconds=10)
"""Time for a page that is in view to mark a notification as read, which cancels the push."""
RETENTION = timedelta(days=60)
_STORED_AT_ONCE = 500
_MAX_RACES = 3


class Draft(NamedTuple):
    """The arguments of one `notify`."""

    kind: Kind
    user_id: int
    url: str
    key: object = ""
    actor_id: int | None = None
    data: Mapping[str, object] = {}

    @property
    def subject(self) -> tuple[int, str, str]:
        return self.user_id, self.url, self.kind.name


def notify(
    kind: Kind,
    user_id: int,
    url: str,
    key: object = "",
    actor_id: int | None = None,
    **data: object,
) -> None:
    """Stores a notification, and queues its push and mail. Call it in its cause's transaction.

    It replaces the earlier one of this kind about this page, and is delivered again if its actor
    or its data differ. The same words with another `key`, such as one more line of chat, are told
    again only if the earlier ones have been read.
    """
    notify_many([Draft(kind, user_id, url, key, actor_id, data)])


@transaction.atomic(savepoint=False)
def notify_many(drafts: Iterable[Draft]) -> None:
    """Does what `notify` does for each, with a few queries for each 500."""
    latest = {draft.subject: draft for draft in drafts}
    # In one order, so that two transactions cannot each wait for the other's rows.
    ordered = [latest[subject] for subject in sorted(latest)]
    for start in range(0, len(ordered), _STORED_AT_ONCE):
        if new := _store(_unblocked(ordered[start : start + _STORED_AT_ONCE])):
            subscribers = Subscriber.of_each({each.user_id for each in new})
            _queue_pushes([n for n in new if subscribers[n.user_id].wants_push(KINDS[n.kind])])
            _queue_mail([n for n in new if subscribers[n.user_id].wants_mail(KINDS[n.kind])])


def mark_read(user: User, url: str | None = None, up_to: int | None = None) -> None:
    """Marks the notifications about one page, or all, as far as the one with the id `up_to`."""
    unread = user.notifications.filter(is_read=False)
    unread = unread if url is None else unread.filter(url=url)
    (unread if up_to is None else unread.filter(pk__lte=up_to)).update(is_read=True)


def unread_by_page(user_ids: Collection[int]) -> defaultdict[int | None, Counter[str]]:
    """Maps each user's id to how many unread notifications they have about each address."""
    found: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for each in Notification.objects.filter(user__in=among(user_ids)).unread() if user_ids else ():
        found[each.user_id][each.url] += 1
    return found


def delete_old_notifications() -> None:
    Notification.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()


def _unblocked(drafts: Sequence[Draft]) -> list[Draft]:
    blockable = [each for each in drafts if each.actor_id and not each.kind.ignores_blocks]
    if not blockable:
        return list(drafts)
    blocks = Relationship.objects.filter(
        owner__in={each.user_id for each in blockable},
        other__in={each.actor_id for each in blockable},
        kind=Relationship.Kind.BLOCKS,
    )
    pairs = set(blocks.values_list("owner", "other"))
    return [d for d in drafts if d.kind.ignores_blocks or (d.user_id, d.actor_id) not in pairs]


def _store(drafts: Sequence[Draft]) -> list[Notification]:
    """Returns those that are to be delivered."""
    # On PostgreSQL another transaction may store one of them first. It is then the earlier one.
    for _ in range(_MAX_RACES):
        with suppress(IntegrityError), transaction.atomic():
            return _replace_earlier(drafts)
    return _replace_earlier(drafts)


def _replace_earlier(drafts: Sequence[Draft]) -> list[Notification]:
    candidates = Notification.objects.filter(
        user__in={each.user_id for each in drafts},
        url__in={each.url for each in drafts},
        kind__in={each.kind.name for each in drafts},
    )
    stored = {(each.user_id, each.url, each.kind): each for each in candidates}
    new, replaced, rekeyed, now = [], [], defaultdict(list), timezone.now()
    for draft in drafts:
        key, data = str(draft.key), dict(draft.data)
        if earlier := stored.get(draft.subject):
            is_same = (earlier.actor_id, earlier.data) == (draft.actor_id, data)
            if is_same and earlier.key == key:
                continue
            if is_same and not earlier.is_read:
                rekeyed[key].append(earlier.pk)
                continue
            replaced.append(earlier.pk)
        subject = {"user_id": draft.user_id, "url": draft.url, "kind": draft.kind.name}
        new.append(
            Notification(**subject, key=key, actor_id=draft.actor_id, data=data, created_at=now)
        )
    for key, ids in rekeyed.items():
        Notification.objects.filter(pk__in=ids).update(key=key)
    if replaced:
        Notification.objects.filter(pk__in=replaced).delete()
    return Notification.objects.bulk_create(new)


def _queue_pushes(notifications: Sequence[Notification]) -> None:
    """Queues a task for each browser, so that a retry repeats nothing in the others."""
    browsers, calls = defaultdict(list), defaultdict(list)
    subscriptions = PushSubscription.objects.filter(
        user__in={each.user_id for each in notifications}, has_lapsed=False
    )
    for user_id, subscription_id, endpoint in subscriptions.values_list("user", "pk", "endpoint"):
        if service := push.service_of(endpoint):
            browsers[user_id].append((subscription_id, service))
    for each in notifications:
        if each.user_id in browsers:
            priority = int(each.timed_until is not None)
            for subscription_id, service in browsers[each.user_id]:
                calls[service, priority].append({**_ids(each), "subscription_id": subscription_id})
    later = timezone.now() + PUSH_DELAY
    for (service, priority), alike in calls.items():
        lane = tasks.PUSH_QUEUE.lane_for(service)
        enqueue_many(
            tasks.send_push.using(queue_name=lane, priority=priority, run_after=later), alike
        )


def _queue_mail(notifications: Sequence[Notification]) -> None:
    if not notifications or not is_configured():
        return
    users = User.objects.in_bulk({each.user_id for each in notifications})
    for each in notifications:
        each.user = users[each.user_id]
    reachable = [each for each in notifications if mail.can_reach(each.user)]
    enqueue_many(tasks.send_urgent_mail, [_ids(each) for each in reachable if each.timed_until])
    mail.add_to_digests([each for each in reachable if not each.timed_until])


def _ids(notification: Notification) -> dict[str, int]:
    return {"user_id": notification.user_id, "notification_id": notification.pk}
