"""Browsers' push subscriptions. Each belongs to one log-in, and ends with it."""

from collections.abc import Iterable

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from accounts.authentication import users_of_log_ins
from accounts.models import User
from kropki.sentences import Sentence, gettext_noop
from notifications import push
from notifications.models import PushSubscription
from runtime.errors import InvalidInput

MAX_SUBSCRIPTIONS = 10
_AUTH_BYTES = 16
_CHECKED_AT_ONCE = 500


@transaction.atomic
def subscribe(request: HttpRequest, user: User, endpoint: str, p256dh: str, auth: str) -> None:
    """Stores it in place of this log-in's earlier one, and of the oldest if there are too many."""
    if not push.service_of(endpoint):
        text = gettext_noop("This site does not send to that browser's push service.")
        raise InvalidInput(Sentence(text), "push-host")
    fields = {
        "user": user,
        "session_key": request.session.session_key,
        "renewed_at": timezone.now(),
        "has_lapsed": False,
        **_checked_keys(p256dh, auth),
    }
    of_this_log_in(request, user).exclude(endpoint=endpoint).delete()
    PushSubscription.objects.update_or_create(endpoint=endpoint, defaults=fields)
    for old in logged_in(user.push_subscriptions.order_by("-renewed_at"))[MAX_SUBSCRIPTIONS:]:
        old.delete()


def of_this_log_in(request: HttpRequest, user: User) -> QuerySet[PushSubscription]:
    return user.push_subscriptions.filter(session_key=request.session.session_key)


def of_other_log_ins(request: HttpRequest, user: User) -> QuerySet[PushSubscription]:
    return user.push_subscriptions.exclude(session_key=request.session.session_key)


def logged_in(subscriptions: Iterable[PushSubscription]) -> list[PushSubscription]:
    """Returns those whose log-in still holds, and deletes the others."""
    found, kept = list(subscriptions), []
    users = users_of_log_ins({each.session_key for each in found})
    for each in found:
        if (user := users.get(each.session_key)) and user.pk == each.user_id:
            kept.append(each)
        else:
            # Unless its log-in has just gone on under another key.
            PushSubscription.objects.filter(pk=each.pk, session_key=each.session_key).delete()
    return kept


def delete_ended_subscriptions() -> None:
    ordered, last_id = PushSubscription.objects.order_by("pk"), 0
    while some := list(ordered.filter(pk__gt=last_id)[:_CHECKED_AT_ONCE]):
        logged_in(some)
        last_id = some[-1].pk


def on_session_key_changed(old_key: str | None, new_key: str, **signal: object) -> None:
    PushSubscription.objects.filter(session_key=old_key).update(session_key=new_key)


def _checked_keys(p256dh: str, auth: str) -> dict[str, str]:
    try:
        point = ec.EllipticCurvePublicKey.from_encoded_point(
            push.CURVE, urlsafe_base64_decode(p256dh)
        )
        secret = urlsafe_base64_decode(auth)
    except ValueError:
        secret = b""
    if len(secret) != _AUTH_BYTES:
        text = gettext_noop("The browser's keys for push messages are damaged.")
        raise InvalidInput(Sentence(text), "push-keys")
    public = point.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return {"p256dh": urlsafe_base64_encode(public), "auth": urlsafe_base64_encode(secret)}
