"""Web Push (RFC 8030): the site's key, and sending to browsers' push services."""

import asyncio
import json
import os
import re
import ssl
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from http import HTTPStatus
from math import ceil
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.http.request import validate_host
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import parse_http_date, urlsafe_base64_encode

from accounts import locales
from accounts.links import site_url
from notifications.models import MAX_ENDPOINT_LENGTH, Notification, PushKey, PushSubscription
from runtime.task_queue import PermanentFailure, TemporaryFailure

CURVE = ec.SECP256R1()
TIMEOUT_SECONDS = 5
"""For a whole attempt, from looking up the host to the last byte of the answer."""
# How long a push service keeps a message for a device that is switched off.
_MAX_TTL = timedelta(days=1)
_MAX_TOPIC_LENGTH = 32
# Microsoft's service throttles with 406.
_THROTTLED = HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE
_DEFAULT_THROTTLE = timedelta(minutes=1)
_MAX_REASON_LENGTH = 200
# Narrow enough that no two URL parsers could read different hosts in it.
_ENDPOINT = re.compile(r"https://(?P<host>[a-z0-9.-]+(?::\d+)?)/[\w/%:=&?+.~-]*", re.ASCII)


class _Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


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


def is_allowed(endpoint: str) -> bool:
    """Whether it is at one of the hosts that the site may post to. A port must be listed too."""
    parts = len(endpoint) <= MAX_ENDPOINT_LENGTH and _ENDPOINT.fullmatch(endpoint)
    return bool(parts and validate_host(parts["host"], settings.PUSH_HOSTS))


def send(subscription: PushSubscription, notification: Notification) -> None:
    """Raises `TemporaryFailure` if it is worth another try, and otherwise `PermanentFailure`."""
    now, timed_until = timezone.now(), notification.timed_until
    ttl = min(_MAX_TTL, timed_until - now) if timed_until else _MAX_TTL
    if ttl <= timedelta() or not is_allowed(subscription.endpoint):
        return
    host = urlsplit(subscription.endpoint).netloc
    if subscription.throttled_until and subscription.throttled_until > now:
        raise TemporaryFailure(f"{host} has asked for a pause", subscription.throttled_until)
    headers = {"TTL": str(ceil(ttl.total_seconds())), "Urgency": "normal"}
    if timed_until:
        # Only a timed one has a topic, since Google's service keeps four topics a device.
        headers |= {"Urgency": "high", "Topic": _topic(subscription, notification)}
    with locales.writing_to(notification.user, settings.LANGUAGE_CODE):
        message = {"text": str(notification), "url": notification.url}
    posting = _post(subscription, json.dumps(message, ensure_ascii=False), headers, site_key())
    # Not `asyncio.run`, which would wait for a look-up that hangs.
    with closing(asyncio.new_event_loop()) as loop:
        answer = loop.run_until_complete(posting)
    if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
        _handle_refusal(subscription, answer)


def _topic(subscription: PushSubscription, notification: Notification) -> str:
    """Lets a message replace a waiting one about the same page, and tells the service nothing."""
    digest = salted_hmac(f"push topic {subscription.auth}", notification.url, algorithm="sha256")
    return digest.hexdigest()[:_MAX_TOPIC_LENGTH]


async def _post(
    subscription: PushSubscription, message: str, headers: dict[str, Any], key: PushKey
) -> _Answer:
    # Imported late, since they would add to every worker's start and memory.
    import aiohttp
    from pywebpush import WebPushException, webpush_async

    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    tls = ssl.create_default_context(cafile=os.environ.get("REQUESTS_CA_BUNDLE") or None)
    try:
        async with aiohttp.ClientSession(trust_env=True) as session:
            # The library has no way to pass these on.
            poster: Any = SimpleNamespace(
                post=partial(session.post, allow_redirects=False, ssl=tls)
            )
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await webpush_async(
                    {"endpoint": subscription.endpoint, "keys": keys},
                    message,
                    key.private_key,
                    {"sub": f"https://{urlsplit(site_url()).hostname}"},
                    headers=headers,
                    aiohttp_session=poster,
                )
    except WebPushException as error:
        response: Any = error.response
        return _Answer(
            response.status, response.headers, f"{response.reason} {await response.text()}"
        )
    except (aiohttp.ClientError, OSError, UnicodeError) as error:
        # Not the error's text, which may quote the endpoint.
        host = urlsplit(subscription.endpoint).netloc
        raise TemporaryFailure(f"{host} could not be reached: {type(error).__name__}") from None
    return _Answer(HTTPStatus.CREATED, {}, "")


def _handle_refusal(subscription: PushSubscription, answer: _Answer) -> None:
    stored = PushSubscription.objects.filter(pk=subscription.pk)
    if answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        stored.update(has_lapsed=True)
        return
    address = urlsplit(subscription.endpoint)
    reason = f"{answer.text} {answer.headers.get('X-WNS-Error-Description', '')}"
    # Whoever reads the log must not learn the subscription's address.
    reason = re.sub(rf"{re.escape(address.path)}\S*|[\w%:=+/-]{{40,}}", "…", reason)
    reason = " ".join(reason.split())[:_MAX_REASON_LENGTH]
    text = f"{address.netloc} answered {answer.status} {reason}"
    if answer.status in _THROTTLED:
        until = _retry_after(answer) or timezone.now() + _DEFAULT_THROTTLE
        stored.update(throttled_until=until)
        raise TemporaryFailure(text, until)
    if (
        answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        or answer.status == HTTPStatus.REQUEST_TIMEOUT
    ):
        raise TemporaryFailure(text, _retry_after(answer))
    raise PermanentFailure(text)


def _retry_after(answer: _Answer) -> datetime | None:
    """The header holds seconds or a date (RFC 9110). It is heeded for a day at most."""
    value, now = answer.headers.get("Retry-After", "").strip(), timezone.now()
    with suppress(ValueError):
        if value.isdecimal():
            return now + timedelta(seconds=min(int(value), _MAX_TTL.total_seconds()))
        return min(datetime.fromtimestamp(parse_http_date(value), UTC), now + _MAX_TTL)
    return None
