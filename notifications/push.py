"""Web Push: the site's key, browsers' subscriptions, and sending to their push services."""

import json
import logging
import re
from http import HTTPStatus
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.http import HttpRequest
from django.http.request import validate_host
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from accounts import locales
from accounts.links import site_url
from accounts.models import User
from kropki.sentences import Sentence, gettext_noop
from notifications.models import MAX_ENDPOINT_LENGTH, Notification, PushKey, PushSubscription
from runtime.errors import InvalidInput
from runtime.task_queue import TemporaryFailure

logger = logging.getLogger(__name__)

MAX_SUBSCRIPTIONS = 10
SESSION_KEY = "push_subscription"
TIMEOUT_SECONDS = 5
# How long a push service keeps a message for a device that is switched off.
_TTL_SECONDS = 24 * 60 * 60
_AUTH_BYTES = 16
_CURVE = ec.SECP256R1()
# Narrow enough that no two URL parsers could read different hosts in it.
_ENDPOINT = re.compile(r"https://(?P<host>[a-z0-9.-]+(?::\d+)?)/[\w/%:=&?+.~-]*", re.ASCII)


def site_key() -> PushKey:
    """Returns the site's key, which the first call makes."""
    if stored := PushKey.objects.first():
        return stored
    key = ec.generate_private_key(_CURVE)
    public = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    texts = {
        "private_key": urlsafe_base64_encode(key.private_numbers().private_value.to_bytes(32)),
        "public_key": urlsafe_base64_encode(public),
    }
    return PushKey.objects.get_or_create(pk=1, defaults=texts)[0]


def subscribe(user: User, endpoint: str, p256dh: str, auth: str) -> PushSubscription:
    """Stores a browser's subscription, in place of the oldest if there are too many."""
    if not is_allowed(endpoint):
        text = gettext_noop("This site does not send to that browser's push service.")
        raise InvalidInput(Sentence(text), "push-host")
    keys = _checked_keys(p256dh, auth)
    subscription, _ = PushSubscription.objects.update_or_create(
        endpoint=endpoint, defaults={"user": user, "renewed_at": timezone.now(), **keys}
    )
    for old in user.push_subscriptions.order_by("-renewed_at")[MAX_SUBSCRIPTIONS:]:
        old.delete()
    return subscription


def is_allowed(endpoint: str) -> bool:
    """Whether it is at one of the hosts that the site may post to. A port must be listed too."""
    parts = len(endpoint) <= MAX_ENDPOINT_LENGTH and _ENDPOINT.fullmatch(endpoint)
    return bool(parts and validate_host(parts["host"], settings.PUSH_HOSTS))


def of_this_browser(request: HttpRequest, user: User) -> PushSubscription | None:
    return user.push_subscriptions.filter(pk=request.session.get(SESSION_KEY, 0)).first()


def on_logged_out(request: HttpRequest, user: User | None, **signal: object) -> None:
    """The next person at a shared computer should get none of this one's news."""
    if user and (subscription := of_this_browser(request, user)):
        subscription.delete()


def send(subscription: PushSubscription, notification: Notification) -> None:
    """Raises `TemporaryFailure` if it is worth another try. Drops a subscription that has ended."""
    if not is_allowed(subscription.endpoint):
        return
    with locales.writing_to(notification.user, settings.LANGUAGE_CODE):
        message = {"text": str(notification), "url": notification.url}
    status = _post(subscription, json.dumps(message, ensure_ascii=False))
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        subscription.delete()
    elif status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise TemporaryFailure(f"A push service answered {status}")
    elif status >= HTTPStatus.MULTIPLE_CHOICES:
        logger.warning("%s refused a push with %d", urlsplit(subscription.endpoint).netloc, status)


def _post(subscription: PushSubscription, message: str) -> int:
    # Imported late, since they would add to every worker's start and memory.
    import requests
    from pywebpush import WebPushException, webpush

    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    with requests.Session() as session:
        session.max_redirects = 0
        try:
            webpush(
                {"endpoint": subscription.endpoint, "keys": keys},
                message,
                site_key().private_key,
                {"sub": f"https://{urlsplit(site_url()).hostname}"},
                timeout=TIMEOUT_SECONDS,
                ttl=_TTL_SECONDS,
                requests_session=session,
            )
        except (WebPushException, requests.RequestException) as error:
            if error.response is None:
                # Not the error's text, which quotes the endpoint.
                raise TemporaryFailure(
                    f"A push could not be sent: {type(error).__name__}"
                ) from None
            return int(error.response.status_code)
    return HTTPStatus.CREATED


def _checked_keys(p256dh: str, auth: str) -> dict[str, str]:
    try:
        point = ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, urlsafe_base64_decode(p256dh))
        secret = urlsafe_base64_decode(auth)
    except ValueError:
        secret = b""
    if len(secret) != _AUTH_BYTES:
        text = gettext_noop("The browser's keys for push messages are damaged.")
        raise InvalidInput(Sentence(text), "push-keys")
    public = point.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return {"p256dh": urlsafe_base64_encode(public), "auth": urlsafe_base64_encode(secret)}
