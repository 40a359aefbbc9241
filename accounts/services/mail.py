"""Confirming, changing and removing an address, and queuing the letters that go to it."""

import time
from enum import StrEnum, auto
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language

from accounts import links, rate_limits, tasks
from accounts.models import User
from runtime import page_slots, task_queue
from runtime.task_queue import Pending

MAX_WAIT_SECONDS = 5
_POLL_SECONDS = 0.1


class Delivery(StrEnum):
    """What has become of the latest letter with a confirmation link."""

    QUEUED = auto()
    SENT = auto()
    RETRYING = auto()
    FAILED = auto()


def is_configured() -> bool:
    return bool(settings.EMAIL_HOST)


@transaction.atomic
def request_change(member: User, address: str, site_url: str) -> None:
    """Mails a link to a new address. The old one stays in force until that link is opened.

    Raises `RateLimitExceeded`.
    """
    links.revoke(member)
    member.unconfirmed_email = address
    member.save(update_fields=["unconfirmed_email"])
    _queue_alert(member, "change_asked")
    request_confirmation(member, site_url)


@transaction.atomic
def request_confirmation(member: User, site_url: str) -> None:
    """Mails a link to the unconfirmed address, and leaves earlier ones valid.

    Raises `RateLimitExceeded`.
    """
    rate_limits.hit("mails", str(member.pk))
    rate_limits.hit("mails", member.unconfirmed_email.lower())
    queued = tasks.send_confirmation.enqueue(
        user_id=member.pk, site_url=site_url, language=_language()
    )
    member.confirmation_task_id, member.confirmation_sent_at = UUID(queued.id), None
    member.save(update_fields=["confirmation_task_id", "confirmation_sent_at"])


def delivery_of(member: User) -> Delivery | None:
    """The state of the member's confirmation letter, or None if none was ever queued."""
    if member.confirmation_task_id is None:
        return None
    # In this order, since a task records its success before it leaves the queue.
    pending = task_queue.pending_state(member.confirmation_task_id)
    if User.objects.filter(pk=member.pk, confirmation_sent_at__isnull=False).exists():
        return Delivery.SENT
    if pending is None:
        return Delivery.FAILED
    return Delivery.RETRYING if pending is Pending.RETRYING else Delivery.QUEUED


def wait_for_delivery(member: User) -> Delivery | None:
    """Gives the first attempt a few seconds, so that the next page can say how it went."""
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while (delivery := delivery_of(member)) is Delivery.QUEUED and time.monotonic() < deadline:
        page_slots.sleep(_POLL_SECONDS)
    return delivery


def confirm_address(token: str) -> None:
    """Raises `LinkExpired` unless the address that the link names is the member's afterwards.

    A link that has worked works again, since a mail scanner may have opened it first.
    """
    user_id, typed, generation = links.read_confirmation(token)
    unrevoked = User.objects.filter(pk=user_id, link_generation=generation)
    address = typed.lower()
    with transaction.atomic():
        before = unrevoked.first()
        waiting = unrevoked.filter(unconfirmed_email=typed)
        is_confirmed_now = waiting.update(email=address, unconfirmed_email="")
        if before and is_confirmed_now and before.email != address:
            _queue_alert(before, "changed")
    if not unrevoked.filter(email=address).exists():
        raise links.LinkExpired


@transaction.atomic
def remove_address(member: User) -> None:
    links.revoke(member)
    User.objects.filter(pk=member.pk).update(email="")
    _queue_alert(member, "removed")


def queue_password_reset(member: User, site_url: str) -> None:
    tasks.send_password_reset.enqueue(
        user_id=member.pk,
        fingerprint=links.reset_tokens.fingerprint(member),
        site_url=site_url,
        language=_language(),
    )


def _language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def _queue_alert(member: User, template: str) -> None:
    """Writes to the confirmed address. No rate limits it, so an intruder cannot silence it."""
    if member.email and is_configured():
        tasks.send_security_alert.enqueue(
            user_id=member.pk, address=member.email, template=template, language=_language()
        )
