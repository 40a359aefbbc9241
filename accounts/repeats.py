"""Makes a form that is sent twice act once.

A page's forms carry a random `form_id`, and a script sends an `Idempotency-Key` header. A post
with neither is carried out each time. No response is stored.
"""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from accounts.authentication import authenticated_user
from accounts.models import CreatedOnce, User

Created = TypeVar("Created", bound=CreatedOnce)

_LAST_COMMAND = "last_command"


def command_id(request: HttpRequest, sender: object = "") -> UUID | None:
    """A digest of a post's id, address, content and sender. None if it has no id."""
    if form_id := request.headers.get("Idempotency-Key"):
        content: object = request.body
    elif form_id := request.POST.get("form_id"):
        # The CSRF token changes when the first of the two posts logs a visitor in.
        content = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    else:
        return None
    whole = repr((form_id, request.get_full_path(), content, str(sender)))
    return UUID(bytes=salted_hmac("command", whole, algorithm="sha256").digest()[:16])


def log_in_command_id(request: HttpRequest) -> UUID | None:
    """For a post that logs its browser in. No other browser can send a repeat of it."""
    cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return command_id(request, cookie) if cookie else None


def is_first_for(request: HttpRequest, user: User) -> bool:
    """Whether this post has yet to act on the user. Call it in the transaction that acts."""
    key, row = command_id(request, user.pk), User.objects.filter(pk=user.pk)
    return key is None or bool(row.exclude(last_command_id=key).update(last_command_id=key))


def create_once(
    request: HttpRequest, creator: User, model: type[Created], create: Callable[[], Created]
) -> Created:
    """Returns what this post has already made, or else calls `create` and keys what that makes."""
    if (key := command_id(request, creator.pk)) is None:
        return create()
    rows = model._default_manager
    with transaction.atomic():
        # Locked, so that a repeat waits for the first post, and is not refused by a limit.
        User.objects.lock(creator.pk)
        if earlier := rows.filter(creation_key=key).first():
            return earlier
        created = create()
        created.creation_key = key
        rows.filter(pk=created.pk).update(creation_key=key)
    return created


class RepeatedCommandMiddleware(MiddlewareMixin):
    """A log-in remembers its last form that worked, and sends a repeat where that one led.

    So a second "Cancel" or "Delete" is not refused for having nothing left to do.
    """

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        # Files are no part of a command's id, and imports find their own repeats.
        if "form_id" not in request.POST or request.FILES:
            return None
        request.command_id = str(command_id(request))  # type: ignore[attr-defined]
        return _repeated_redirect(request, request.session)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if not (hasattr(request, "command_id") and authenticated_user(request)):
            return response
        if response.status_code == HTTPStatus.FOUND:
            request.session[_LAST_COMMAND] = [request.command_id, response["Location"]]
        elif response.status_code >= HTTPStatus.BAD_REQUEST:
            # The first of the two may have finished while this one waited for its lock.
            stored = SessionStore(request.session.session_key)
            return _repeated_redirect(request, stored) or response
        return response


def _repeated_redirect(request: Any, session: SessionBase) -> HttpResponse | None:
    last_id, location = session.get(_LAST_COMMAND, (None, None))
    is_repeat = last_id == request.command_id and authenticated_user(request)
    return HttpResponseRedirect(location) if is_repeat else None
