"""Durable tasks that deliver notifications. Each looks again whether its own is still wanted."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from notifications import mail, push, subscriptions
from notifications.models import KINDS, Notification, PushSubscription, Subscriber
from runtime.task_queue import MAIL_QUEUE

_DIGESTS_AT_ONCE = 200


@task
def send_push(*, user_id: int, notification_id: int, subscription_id: int) -> None:
    browser = PushSubscription.objects.filter(pk=subscription_id, user=user_id, has_lapsed=False)
    subscriber, own = Subscriber.of(user_id), Notification.objects.to_deliver(user_id)
    unread = own.filter(url__in=own.filter(pk=notification_id).values("url")).unread()
    wanted = [each for each in unread if subscriber.wants_push(KINDS[each.kind])]
    # A screen shows one message a page: the latest that is timed, or else the latest.
    shown = max(wanted, key=lambda each: (bool(each.timed_until), each.pk), default=None)
    for subscription in subscriptions.logged_in(browser):
        if shown and shown.pk == notification_id:
            push.send(subscription, shown)


@task(queue_name=MAIL_QUEUE)
def send_urgent_mail(*, user_id: int, notification_id: int) -> None:
    """Sends it even if it is read, since a page may have been left open with nobody there."""
    mail.send(Notification.objects.to_deliver(user_id).filter(pk=notification_id).current())


@task(queue_name=MAIL_QUEUE, priority=-10)
def send_digest(*, user_id: int) -> None:
    waiting = Notification.objects.filter(user=user_id, awaits_digest=True)
    ids = list(waiting.values_list("pk", flat=True))
    mail.send(Notification.objects.to_deliver(user_id).filter(pk__in=ids).unread())
    waiting.filter(pk__in=ids).update(awaits_digest=False)


@transaction.atomic
def queue_due_digests(now: datetime | None = None) -> None:
    due = Subscriber.objects.filter(digest_due_at__lte=now or timezone.now())
    user_ids = list(due.select_for_update().values_list("pk", flat=True)[:_DIGESTS_AT_ONCE])
    for user_id in user_ids:
        send_digest.enqueue(user_id=user_id)
    due.filter(pk__in=user_ids).update(digest_due_at=None)
