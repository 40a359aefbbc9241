"""Web Push (RFC 8030): the site's key, the requests to push services, and what answers mean."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from http import HTTPStatus
from math import ceil
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import is_same_domain, parse_http_date, urlsafe_base64_encode

from accounts import locales
from accounts.links import site_url
from notifications.models import MAX_ENDPOINT_LENGTH, Notification, PushKey, PushSubscription
from runtime.http_client import Answer, NoAnswer, Post
from runtime.task_queue import PermanentFailure, ServiceDown, TemporaryFailure

CURVE = ec.SECP256R1()
TIMEOUT_SECONDS = 5
"""For a whole attempt, from looking up the host to the last byte of the answer."""
# How long a push service keeps a message for a device that is switched off.
_MAX_TTL = timedelta(days=1)
_MAX_TOPIC_LENGTH = 32
_HOUR_SECONDS = 60 * 60
_SIGNATURE_HOURS = 12
# Microsoft's service throttles with 406.
_THROTTLED = HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE
_DEFAULT_THROTTLE = timedelta(minutes=1)
_MAX_REASON_LENGTH = 200
# Narrow enough that no two URL parsers could read different hosts in it.
_ENDPOINT = re.compile(r"https://(?P<host>[a-z0-9.-]+(?::\d+)?)/[\w/%:=&?+.~-]*", re.ASCII)


def site_key() -> PushKey:
    """Returns the site's key, which the first call makes."""
    if stored := PushKey.objects.first():
        return stored
    key = ec.generate_private_key(CURVE)
    public = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    texts = {
        "private_key": urlsafe_base64_encode(key.private_numbers().private_value.to_bytes(32)),
        "public_key": urlsafe_base64_encode(public),
    }
    return PushKey.objects.get_or_create(pk=1, defaults=texts)[0]


def service_of(endpoint: str) -> str | None:
    """The entry of `PUSH_HOSTS` that lets the site post there, if any. It must list a port too."""
    if not (parts := len(endpoint) <= MAX_ENDPOINT_LENGTH and _ENDPOINT.fullmatch(endpoint)):
        return None
    listed: list[str] = settings.PUSH_HOSTS
    return next((each.lstrip(".") for each in listed if is_same_domain(parts["host"], each)), None)


def compose(
    subscription: PushSubscription, notification: Notification, key: PushKey
) -> Post | None:
    """The encrypted and signed request, or None if it is too late or the host is not allowed.

    Raises `TemporaryFailure` while the service wants nothing for this browser.
    """
    # Imported late, since it would add to every worker's start and memory.
    from pywebpush import WebPusher

    now, timed_until = timezone.now(), notification.timed_until
    ttl = min(_MAX_TTL, timed_until - now) if timed_until else _MAX_TTL
    if ttl <= timedelta() or not service_of(subscription.endpoint):
        return None
    host = urlsplit(subscription.endpoint).netloc
    if subscription.throttled_until and subscription.throttled_until > now:
        raise TemporaryFailure(f"{host} has asked for a pause", subscription.throttled_until)
    headers = {
        **_signature(key.private_key, host, int(time.time() // _HOUR_SECONDS)),
        "Content-Encoding": "aes128gcm",
        "TTL": str(ceil(ttl.total_seconds())),
        "Urgency": "normal",
    }
    if timed_until:
        # Only a timed one has a topic, since Google's service keeps four topics a device.
        headers |= {"Urgency": "high", "Topic": _topic(subscription, notification)}
    with locales.writing_to(notification.user, settings.LANGUAGE_CODE):
        message = {"text": str(notification), "url": notification.url}
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    pusher = WebPusher({"endpoint": subscription.endpoint, "keys": keys})
    body = pusher.encode(json.dumps(message, ensure_ascii=False).encode())["body"]
    return Post(subscription.endpoint, headers, body)


def failure_in(answer: Answer | NoAnswer, subscription: PushSubscription) -> Exception | None:
    """What a task would raise. It notes a lapse or a pause on the subscription, unsaved."""
    address = urlsplit(subscription.endpoint)
    if isinstance(answer, NoAnswer):
        # Anyone can subscribe with a made-up subdomain, which says nothing of the service.
        is_own_fault = answer.is_unknown_host and address.netloc not in settings.PUSH_HOSTS
        failure = TemporaryFailure if is_own_fault else ServiceDown
        return failure(f"{address.netloc} could not be reached: {answer.reason}")
    subscription.has_lapsed |= answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    if answer.status < HTTPStatus.MULTIPLE_CHOICES or subscription.has_lapsed:
        return None
    reason = f"{answer.text} {answer.headers.get('X-WNS-Error-Description', '')}"
    # Whoever reads the log must not learn the subscription's address.
    reason = re.sub(rf"{re.escape(address.path)}\S*|[\w%:=+/-]{{40,}}", "…", reason)
    reason = " ".join(reason.split())[:_MAX_REASON_LENGTH]
    text = f"{address.netloc} answered {answer.status} {reason}"
    if answer.status in _THROTTLED:
        subscription.throttled_until = _retry_after(answer) or timezone.now() + _DEFAULT_THROTTLE
        return ServiceDown(text, subscription.throttled_until)
    if (
        answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        or answer.status == HTTPStatus.REQUEST_TIMEOUT
    ):
        return ServiceDown(text, _retry_after(answer))
    return PermanentFailure(text)


def save_refusals(subscriptions: Sequence[PushSubscription]) -> None:
    """Saves what `failure_in` has noted."""
    now, stored = timezone.now(), PushSubscription.objects
    if lapsed := [each.pk for each in subscriptions if each.has_lapsed]:
        stored.filter(pk__in=lapsed).update(has_lapsed=True)
    throttled = {each for each in subscriptions if (each.throttled_until or now) > now}
    stored.bulk_update(throttled, ["throttled_until"])


@lru_cache
def _signature(private_key: str, host: str, hour: int) -> Mapping[str, str]:
    """The header that says who sends (RFC 8292). One serves a host for an hour."""
    from pywebpush import Vapid

    claims = {
        "sub": f"https://{urlsplit(site_url()).hostname}",
        "aud": f"https://{host}",
        "exp": (hour + _SIGNATURE_HOURS) * _HOUR_SECONDS,
    }
    return dict(Vapid.from_string(private_key).sign(claims))


def _topic(subscription: PushSubscription, notification: Notification) -> str:
    """Lets a message replace a waiting one about the same page, and tells the service nothing."""
    digest = salted_hmac(f"push topic {subscription.auth}", notification.url, algorithm="sha256")
    return digest.hexdigest()[:_MAX_TOPIC_LENGTH]


def _retry_after(answer: Answer) -> datetime | None:
    """The header holds seconds or a date (RFC 9110). It is heeded for a day at most."""
    value, now = answer.headers.get("Retry-After", "").strip(), timezone.now()
    with suppress(ValueError):
        if value.isdecimal():
            return now + timedelta(seconds=min(int(value), _MAX_TTL.total_seconds()))
        return min(datetime.fromtimestamp(parse_http_date(value), UTC), now + _MAX_TTL)
    return None
