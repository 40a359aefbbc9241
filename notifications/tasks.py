"""Durable tasks that deliver notifications. Each looks again whether its own is still wanted."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from threading import Lock
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from accounts.smtp import MAIL_QUEUE
from notifications import mail, push, subscriptions
from notifications.models import KINDS, Notification, PushSubscription, Subscriber
from runtime import http_client, page_slots, task_queue
from runtime.http_client import Post
from runtime.task_queue import Queue, Report, TemporaryFailure
from runtime.task_store import StoredTask

MAX_WAITING_LETTERS = 10_000
"""Past this many, further digests stay due until there is room."""
_DIGESTS_AT_ONCE = 500
_PAUSE_SECONDS = 0.05

# However many services there are, pushes use one database connection.
_database_turn = Lock()


class Push(NamedTuple):
    user_id: int
    notification_id: int
    subscription_id: int


def _send_pushes(tasks: Sequence[StoredTask], *, is_probe: bool = False) -> Report:
    """Reads what the pushes need in a few queries, and posts them at once. A probe posts one."""
    pushes = [send_push.func(**each.args_kwargs["kwargs"]) for each in tasks]
    errors: list[Exception | None] = []
    posts: dict[int, Post] = {}
    with _database_turn:
        browsers, shown, key = _browsers_of(pushes), _shown_of(pushes), push.site_key()
        for index, each in enumerate(pushes):
            browser, notification = browsers.get(each), shown.get(each.notification_id)
            try:
                if browser and notification and (post := push.compose(browser, notification, key)):
                    posts[index] = post
                errors.append(None)
            except Exception as error:
                errors.append(error)
            if is_probe and posts:
                break
        task_queue.release_connection()
    answers = http_client.post_all([*posts.values()], push.TIMEOUT_SECONDS)
    was_served = False
    for index, answer in zip(posts, answers, strict=True):
        errors[index] = push.failure_in(answer, browsers[pushes[index]])
        was_served |= not isinstance(errors[index], TemporaryFailure)
    with _database_turn:
        push.save_refusals([browsers[pushes[index]] for index in posts])
        task_queue.release_connection()
    return Report(errors, was_served)


PUSH_QUEUE = Queue(
    "push",
    slots=3,
    batch_size=64,
    pace_seconds=0.2,
    run=_send_pushes,
    probe=partial(_send_pushes, is_probe=True),
    lifetime=timedelta(hours=8),
    max_waiting=100_000,
)


@task(queue_name=PUSH_QUEUE.name)
def send_push(*, user_id: int, notification_id: int, subscription_id: int) -> Push:
    """Only names the push, since its queue sends many together."""
    return Push(user_id, notification_id, subscription_id)


def _browsers_of(pushes: Sequence[Push]) -> dict[Push, PushSubscription]:
    ids = {each.subscription_id for each in pushes}
    unlapsed = PushSubscription.objects.filter(pk__in=ids, has_lapsed=False)
    found = {(each.pk, each.user_id): each for each in subscriptions.logged_in(unlapsed)}
    return {
        each: browser
        for each in pushes
        if (browser := found.get((each.subscription_id, each.user_id)))
    }


def _shown_of(pushes: Sequence[Push]) -> dict[int, Notification]:
    """By id. A screen shows one message a page: the latest that is timed, or else the latest."""
    named = Notification.objects.filter(pk__in={each.notification_id for each in pushes})
    subscribers = Subscriber.of_each({each.user_id for each in pushes})
    unread = (
        Notification.objects.to_deliver(*subscribers).filter(url__in=named.values("url")).unread()
    )
    wanted = [each for each in unread if subscribers[each.user_id].wants_push(KINDS[each.kind])]
    wanted.sort(key=lambda each: (bool(each.timed_until), each.pk))
    return {each.pk: each for each in {(n.user_id, n.url): n for n in wanted}.values()}


@task(queue_name=MAIL_QUEUE.name)
def send_urgent_mail(*, user_id: int, notification_id: int) -> None:
    """Sends it even if it is read, since a page may have been left open with nobody there."""
    mail.send(Notification.objects.to_deliver(user_id).filter(pk=notification_id).current())


@task(queue_name=MAIL_QUEUE.name, priority=-10)
def send_digest(*, user_id: int) -> None:
    waiting = Notification.objects.filter(user=user_id, awaits_digest=True)
    ids = list(waiting.values_list("pk", flat=True))
    mail.send(Notification.objects.to_deliver(user_id).filter(pk__in=ids).unread())
    waiting.filter(pk__in=ids).update(awaits_digest=False)


def queue_due_digests(now: datetime | None = None) -> None:
    due = Subscriber.objects.filter(digest_due_at__lte=now or timezone.now())
    while due.exists() and (room := MAX_WAITING_LETTERS - MAIL_QUEUE.count_waiting()) > 0:
        with transaction.atomic():
            locked = due.select_for_update().values_list("pk", flat=True)
            user_ids = list(locked[: min(room, _DIGESTS_AT_ONCE)])
            task_queue.enqueue_many(send_digest, [{"user_id": pk} for pk in user_ids])
            due.filter(pk__in=user_ids).update(digest_due_at=None)
        if len(user_ids) == _DIGESTS_AT_ONCE:
            # Moves wait for the same lock.
            page_slots.sleep(_PAUSE_SECONDS)
