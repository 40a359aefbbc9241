"""Carries out a form once, however often it is sent, and gives every repeat the first response.

A page's forms carry a random `form_id`, and its scripts send an `Idempotency-Key` header. A post
with neither is carried out each time. A response may show a secret, such as a new token, so it is
stored under a key that only the same post can give.
"""

import hashlib
import secrets
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from http.cookies import SimpleCookie
from typing import NamedTuple

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from accounts.authentication import bearer_secret
from accounts.models import StoredResponse
from runtime import page_slots

RETENTION = timedelta(minutes=10)
MAX_WAIT_SECONDS = 20
_MIN_POLL_SECONDS = 0.1


class _Key(NamedTuple):
    row: str
    cipher: Fernet


def context(request: HttpRequest) -> dict[str, str]:
    return {"form_id": secrets.token_urlsafe(16)}


class IdempotencyMiddleware:
    """Replays the stored response to a repeated post.

    It comes before sessions and CSRF, because logging in changes the cookies of both.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        key = _key_of(request) if request.method == "POST" else None
        return self._get_response(request) if key is None else self._respond_once(request, key)

    def _respond_once(self, request: HttpRequest, key: _Key) -> HttpResponseBase:
        csrf_cookie = request.COOKIES[settings.CSRF_COOKIE_NAME]
        began = time.monotonic()
        while (waited := time.monotonic() - began) < MAX_WAIT_SECONDS:
            first = _claim_or_find(key.row, csrf_cookie)
            if first is None:
                response = self._get_response(request)
                _store(key, response)
                return response
            if first.status:
                repeated = _response_from(first, key)
                rotated = repeated.cookies.get(settings.CSRF_COOKIE_NAME)
                if csrf_cookie in (first.csrf_cookie, rotated and rotated.value):
                    return repeated
                return self._get_response(request)
            # The first request may need this slot to finish. Polls get rarer as the wait grows.
            with page_slots.released():
                time.sleep(max(_MIN_POLL_SECONDS, waited / 4))
        with translation.override(translation.get_language_from_request(request)):
            return HttpResponse(render_to_string("409.html"), status=HTTPStatus.CONFLICT)


def delete_expired_responses() -> None:
    StoredResponse.objects.filter(received_at__lt=timezone.now() - RETENTION).delete()


def _key_of(request: HttpRequest) -> _Key | None:
    """Digests of a post's id, path and content. None if it has no id, or is not a browser's."""
    if settings.CSRF_COOKIE_NAME not in request.COOKIES or bearer_secret(request) is not None:
        return None
    if form_id := request.headers.get("Idempotency-Key"):
        content = hashlib.sha256(request.body)
    elif form_id := request.POST.get("form_id"):
        content = hashlib.sha256(request.POST.urlencode().encode())
        for _name, uploads in request.FILES.lists():
            for upload in uploads:
                content.update(upload.read())
                upload.seek(0)
    else:
        return None
    whole = f"{form_id} {request.get_full_path()} {content.hexdigest()}"
    row, cipher = (salted_hmac(use, whole, algorithm="sha256") for use in ("row", "cipher"))
    return _Key(row.hexdigest(), Fernet(urlsafe_b64encode(cipher.digest())))


def _claim_or_find(key: str, csrf_cookie: str) -> StoredResponse | None:
    """The row of an earlier request with this key, or None if this one is the first."""
    while True:
        earlier = StoredResponse.objects.filter(pk=key).first()
        if earlier and earlier.received_at > timezone.now() - RETENTION:
            return earlier
        with suppress(IntegrityError), transaction.atomic():
            delete_expired_responses()
            StoredResponse.objects.create(pk=key, csrf_cookie=csrf_cookie)
            return None


def _store(key: _Key, response: HttpResponseBase) -> None:
    """Stores a response for repeats, unless it is a refusal: that form is judged afresh."""
    row = StoredResponse.objects.filter(pk=key.row)
    if response.status_code >= HTTPStatus.BAD_REQUEST or not isinstance(response, HttpResponse):
        row.delete()
        return
    row.update(
        status=response.status_code,
        headers=dict(response.headers),
        cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        body=key.cipher.encrypt(response.content),
    )


def _response_from(stored: StoredResponse, key: _Key) -> HttpResponse:
    body = key.cipher.decrypt(bytes(stored.body))
    response = HttpResponse(body, status=stored.status, headers=stored.headers)
    for cookie in stored.cookies:
        response.cookies.update(SimpleCookie(cookie))
    return response
