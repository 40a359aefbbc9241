"""Decorators and helpers for views: who may ask, and how forms and scripts post."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.views.decorators.http import require_http_methods, require_POST

from accounts import rate_limits, repeats
from accounts.authentication import authenticated_user
from accounts.models import SiteSettings, User
from accounts.pupils import NotForPupils
from accounts.services import identity
from accounts.stale_pages import send_to_log_in
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal, as_json, refusal_for
from runtime.json_input import StrictModel, parse
from runtime.posts import accepts_json

View = Callable[..., HttpResponseBase]


class MembersOnly(Refusal):
    code, status = "members-only", HTTPStatus.FORBIDDEN
    signing_up_helps = True


class LoggedOut(Refusal):
    code, status = "logged-out", HTTPStatus.FORBIDDEN
    text = gettext_noop("You are logged out.")


def require_form_methods(view: View) -> View:
    """For a view that shows a form and takes its post."""
    view.shows_its_form = True  # type: ignore[attr-defined]
    return require_http_methods(["GET", "HEAD", "POST"])(view)


def create_guest_for(request: HttpRequest, nick: str) -> User:
    """Makes a visitor a guest, without logging them in. Raises `Refusal` if none may enter."""
    key = repeats.log_in_command_id(request)
    if earlier := identity.guest_made_by(key):
        return earlier
    if not SiteSettings.current().guests_may_enter:
        text = gettext_noop("New guests cannot enter at the moment. Sign up or log in.")
        raise MembersOnly(Sentence(text), "no-guest-entry")
    rate_limits.hit("guests", rate_limits.client_ip(request))
    try:
        return identity.create_guest(nick, key)
    except (identity.NickTaken, IntegrityError):
        if simultaneous := identity.guest_made_by(key):
            return simultaneous
        raise


def member_of_repeat(request: HttpRequest) -> User | None:
    """The member whose password this very post has set already, though its answer was lost."""
    key = repeats.log_in_command_id(request) if "password1" in request.POST else None
    member = User.objects.filter(last_command_id=key, is_banned=False).first() if key else None
    return member if member and member.check_password(request.POST["password1"]) else None


@contextmanager
def as_user_or_new_guest(request: HttpRequest, nick: str = "") -> Iterator[User]:
    """Yields the request's user, or a new guest who is logged in if the block succeeds.

    It is one transaction, so that a visitor who is refused leaves no guest behind.
    """
    with transaction.atomic():
        user = authenticated_user(request) or create_guest_for(request, nick)
        yield user
    if not authenticated_user(request):
        identity.log_in(request, user)


def user_required(view: View) -> View:
    """Passes the guest or member as the view's second argument, and sends a visitor to log in."""

    @wraps(view)
    def with_user(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if user := authenticated_user(request):
            return view(request, user, **arguments)
        return send_to_log_in(request)

    return with_user


def member_required(view: View) -> View:
    """Like `user_required`, and refuses a guest and a pupil."""

    @user_required
    @wraps(view)
    def with_member(request: HttpRequest, user: User, **arguments: Any) -> HttpResponseBase:
        if user.is_guest:
            text = gettext_noop("This is for members. Sign up, and your games stay yours.")
            raise MembersOnly(Sentence(text))
        if user.is_pupil:
            raise NotForPupils
        return view(request, user, **arguments)

    return with_member


def json_post(model: type[StrictModel]) -> Callable[[View], View]:
    """For a user's script: passes the user and the parsed body, and renders refusals as JSON."""

    def decorate(view: View) -> View:
        @accepts_json()
        @require_POST
        @wraps(view)
        def with_body(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            try:
                if (user := authenticated_user(request)) is None:
                    raise LoggedOut
                return view(request, user, parse(model, request.body), **arguments)
            except Refusal as refusal:
                return as_json(refusal)

        return with_body

    return decorate


def ajax_view(view: View) -> View:
    """Makes a view POST-only and rate-limited, and renders its refusals and bad input as JSON."""

    @accepts_json()
    @require_POST
    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        try:
            rate_limits.hit("study_moves", rate_limits.client_ip(request))
            return view(request, **arguments)
        except (Refusal, ValueError) as error:
            return as_json(refusal_for(error))

    return wrapper


def site_url_of(request: HttpRequest) -> str:
    """The scheme and host for links in mail: the configured ones, since a request's can lie."""
    origins: list[str] = settings.CSRF_TRUSTED_ORIGINS
    return origins[0] if origins else request.build_absolute_uri("/").rstrip("/")


def post_data(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. An empty post binds it too, so that it shows what is missing."""
    return request.POST if request.method == "POST" else None
