"""Notifications by mail: the daily digest, urgent letters, and the link that stops them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, timedelta

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import ngettext

from accounts import locales
from accounts.links import site_url
from accounts.models import SiteSettings, User
from accounts.services.mail import is_configured
from accounts.smtp import deliver
from notifications.models import KINDS, Notification, Subscriber

DIGEST_TIME = time(8)
_signer = signing.Signer(salt="unsubscribe")


def can_reach(user: User) -> bool:
    return is_configured() and bool(user.email)


def add_to_digests(notifications: Sequence[Notification]) -> None:
    """Puts each in the next digest, which goes in the morning of its reader's time zone."""
    if not notifications:
        return
    readers = defaultdict(set)
    for each in notifications:
        readers[_next_morning(each.created_at, each.user)].add(each.user_id)
    Notification.objects.filter(pk__in=[each.pk for each in notifications]).update(
        awaits_digest=True
    )
    for due_at, user_ids in readers.items():
        subscribers = [Subscriber(user_id=user_id) for user_id in sorted(user_ids)]
        Subscriber.objects.bulk_create(subscribers, ignore_conflicts=True)
        Subscriber.objects.filter(pk__in=user_ids, digest_due_at=None).update(digest_due_at=due_at)


def send(notifications: Iterable[Notification]) -> None:
    """Sends one person's notifications in one letter, as far as they still want them."""
    if not (found := list(notifications)) or not can_reach(member := found[0].user):
        return
    subscriber = Subscriber.of(member.pk)
    if not (wanted := [each for each in found if subscriber.wants_mail(KINDS[each.kind])]):
        return
    site = site_url()
    unsubscribe_url = site + reverse(
        "notifications:unsubscribe", args=[_signer.sign(str(member.pk))]
    )
    context = {"notifications": wanted, "site": site, "unsubscribe_url": unsubscribe_url}
    with locales.writing_to(member, settings.LANGUAGE_CODE):
        body = render_to_string("mail/notifications.txt", context)
        subject = _subject_of(wanted)
    # RFC 8058
    headers = {
        "List-Unsubscribe": f"<{unsubscribe_url}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    deliver(EmailMessage(subject, body, to=[member.email], headers=headers))


def member_of(token: str) -> User | None:
    """The member whose unsubscribe link this is. It never expires."""
    try:
        return User.objects.filter(pk=_signer.unsign(token)).first()
    except signing.BadSignature:
        return None


def _subject_of(notifications: list[Notification]) -> str:
    if (count := len(notifications)) == 1:
        return str(notifications[0])
    text = ngettext(
        "%(site_name)s has %(count)d notification for you",
        "%(site_name)s has %(count)d notifications for you",
        count,
    )
    return text % {"site_name": str(SiteSettings.current()), "count": count}


def _next_morning(now: datetime, member: User) -> datetime:
    local = now.astimezone(locales.zone_named(member.time_zone) or UTC)
    day = local.date() + timedelta(days=local.time() >= DIGEST_TIME)
    return datetime.combine(day, DIGEST_TIME, local.tzinfo)
