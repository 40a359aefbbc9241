"""A page can outlive its log-in. Its forms then do nothing, and lead back by way of a new one."""

from collections.abc import Callable
from http import HTTPStatus
from posixpath import dirname
from secrets import token_urlsafe
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _

from accounts.authentication import FORMER_GUEST, authenticated_user
from runtime.posts import View

_ENTRANCES = ("login", "signup", "guest", "forgotten", "reset")


def for_any_page(view: View) -> View:
    """Marks a view whose form means the same whoever its page was made for."""
    view.is_for_any_page = True  # type: ignore[attr-defined]
    return view


def context(request: HttpRequest) -> dict[str, object]:
    """Gives forms their id, and links to log in or sign up the query that leads back."""

    def and_back() -> str:
        match = request.resolver_match
        if match and match.app_name == "accounts" and match.url_name in _ENTRANCES:
            back = request.POST.get("next") or request.GET.get("next")
        else:
            back = way_back(request)
        return f"?{urlencode({'next': back})}" if back and back != "/" else ""

    return {
        "form_id": token_urlsafe(16),
        "and_back": and_back,
        "way_back": lambda: way_back(request),
    }


def way_back(request: HttpRequest) -> str:
    """The address of a page on which the request can be made again."""
    view = request.resolver_match and request.resolver_match.func
    if request.method != "POST" or getattr(view, "shows_its_form", False):
        return request.get_full_path()
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, request.get_host()):
        page = urlsplit(referrer)._replace(scheme="", netloc="").geturl()
        if url_has_allowed_host_and_scheme(page, None):
            return page
    return _page_above(request.path)


def send_to_log_in(request: HttpRequest) -> HttpResponse:
    if request.POST.get("page_user"):
        messages.warning(request, _("You are logged out. Log in, and try again."))
    return redirect_to_login(way_back(request))


class StalePageMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        """Lets a form act only as the user whom its page showed, or as what that guest became."""
        made_for = request.POST.get("page_user")
        if not made_for or getattr(view, "is_for_any_page", False):
            return None
        user = authenticated_user(request)
        if user and made_for in (str(user.pk), str(request.session.get(FORMER_GUEST))):
            return None
        if user is None or user.is_guest:
            return send_to_log_in(request)
        text = _("You are now logged in as %(nick)s, so nothing was done.")
        messages.warning(request, text % {"nick": user})
        return HttpResponseRedirect(way_back(request))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_opened = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        is_api = request.path.startswith("/api/")
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and is_opened and not is_api:
            # A refused form leaves its own address in the browser's bar, and in its history.
            return HttpResponseRedirect(_page_above(request.path))
        is_page = response.get("Content-Type", "").startswith("text/html")
        if is_page and "Cache-Control" not in response and authenticated_user(request):
            # Otherwise Back would show it to whoever has the browser after the log-out.
            add_never_cache_headers(response)
        return response


def _page_above(path: str) -> str:
    """The nearest address that the path lies under: a tournament's, for that of joining it."""
    while (path := dirname(path.rstrip("/"))).strip("/"):
        if is_valid_path(f"{path}/"):
            return escape_uri_path(f"{path}/")
    return "/"
