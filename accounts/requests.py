"""The person behind a request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.models import SiteSettings, User
from accounts.services import identity

View = Callable[..., HttpResponse]

require_form_methods = require_http_methods(["GET", "HEAD", "POST"])


def create_guest_for(request: HttpRequest, nick: str) -> User:
    """Raises `PermissionDenied` while guest entry is switched off."""
    if not SiteSettings.current().guests_may_enter:
        raise PermissionDenied(_("New guests cannot enter just now. Sign up or log in."))
    rate_limits.hit("guests", rate_limits.client_ip(request))
    return identity.create_guest(nick)


@contextmanager
def as_user_or_new_guest(request: HttpRequest, nick: str = "") -> Iterator[User]:
    """One transaction, so that a visitor who is refused leaves no guest behind."""
    with transaction.atomic():
        user = authenticated_user(request) or create_guest_for(request, nick)
        yield user
    if not authenticated_user(request):
        identity.log_in(request, user)


def user_required(view: View) -> View:
    """Passes the guest or member as the view's second argument, and sends a visitor to log in."""

    @login_required
    @wraps(view)
    def with_user(request: HttpRequest, **arguments: Any) -> HttpResponse:
        return view(request, request.user, **arguments)

    return with_user


def member_required(view: View) -> View:
    @user_required
    @wraps(view)
    def with_member(request: HttpRequest, user: User, **arguments: Any) -> HttpResponse:
        if user.is_guest:
            raise PermissionDenied(_("This is for members. Sign up, and your games stay yours."))
        return view(request, user, **arguments)

    return with_member


def site_url_of(request: HttpRequest) -> str:
    """For links in mail, which must not take their host from a stranger's request."""
    origins: list[str] = settings.CSRF_TRUSTED_ORIGINS
    return origins[0] if origins else request.build_absolute_uri("/").rstrip("/")


def post_data(request: HttpRequest) -> QueryDict | None:
    """A form's data. An empty post binds the form too, so that it shows what is missing."""
    return request.POST if request.method == "POST" else None


def refused(request: HttpRequest, why: object, status: int = 400, back: str = "/") -> HttpResponse:
    return render(request, "refused.html", {"refusal": why, "back": back}, status=status)
