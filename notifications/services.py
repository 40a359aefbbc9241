"""What other apps call to tell a person something."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Relationship, User
from notifications import mail, tasks
from notifications.models import Kind, Notification, PushSubscription, Subscriber

PUSH_DELAY = timedelta(seconds=10)
"""Time for a page that is in view to mark a notification as read, which cancels the push."""
RETENTION = timedelta(days=60)


@transaction.atomic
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
    blocks = Relationship.objects.filter(owner=user_id, kind=Relationship.Kind.BLOCKS)
    if actor_id and not kind.ignores_blocks and blocks.filter(other=actor_id).exists():
        return
    subject = {"user_id": user_id, "url": url, "kind": kind.name}
    content = {"key": str(key), "actor_id": actor_id, "data": data}
    if earlier := Notification.objects.filter(**subject).first():
        has_changed = (earlier.actor_id, earlier.data) != (actor_id, data)
        if not has_changed and not earlier.is_read:
            Notification.objects.filter(pk=earlier.pk).update(key=str(key))
        if not has_changed and (not earlier.is_read or earlier.key == str(key)):
            return
        earlier.delete()
    notification, is_new = Notification.objects.get_or_create(**subject, defaults=content)
    if is_new:
        _queue_deliveries(notification, kind)


def mark_read(user: User, url: str | None = None, up_to: int | None = None) -> None:
    """Marks the notifications about one page, or all, as far as the one with the id `up_to`."""
    unread = user.notifications.filter(is_read=False)
    unread = unread if url is None else unread.filter(url=url)
    (unread if up_to is None else unread.filter(pk__lte=up_to)).update(is_read=True)


def unread_by_page(user_ids: Collection[int]) -> defaultdict[int | None, Counter[str]]:
    """Maps each user's id to how many unread notifications they have about each address."""
    found: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for each in Notification.objects.filter(user__in=user_ids).unread() if user_ids else ():
        found[each.user_id][each.url] += 1
    return found


def delete_old_notifications() -> None:
    Notification.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()


def _queue_deliveries(notification: Notification, kind: Kind) -> None:
    subscriber = Subscriber.of(notification.user_id)
    ids = {"user_id": notification.user_id, "notification_id": notification.pk}
    is_timed = notification.timed_until is not None
    if subscriber.wants_push(kind):
        later = tasks.send_push.using(run_after=timezone.now() + PUSH_DELAY, priority=int(is_timed))
        browsers = PushSubscription.objects.filter(user=notification.user_id, has_lapsed=False)
        # A task for each, so that a retry repeats nothing in the others.
        for subscription_id in browsers.values_list("pk", flat=True):
            later.enqueue(subscription_id=subscription_id, **ids)
    if subscriber.wants_mail(kind) and mail.can_reach(notification.user):
        if is_timed:
            tasks.send_urgent_mail.enqueue(**ids)
        else:
            mail.add_to_digest(notification)
