"""The site's own addresses: its description, health, metrics, and the answers to errors."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from accounts.models import SiteSettings
from accounts.requests import site_url_of
from kropki.sentences import Sentence, gettext_noop
from kropki_site import site_name
from kropki_site.templatetags.script_catalog import render_catalog, script_catalog_url
from realtime.hub import hub
from realtime.refusals import SocketRefusal
from runtime.cookieless import cookieless
from runtime.database import UNAVAILABLE
from runtime.errors import InvalidInput, Refusal, as_json, is_for_api, with_retry_after


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "about.html", {"site": SiteSettings.current()})


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static("img/icon.svg"), "sizes": "any", "type": "image/svg+xml"},
        {"src": static("img/icon-192.png"), "sizes": "192x192", "type": "image/png"},
        {
            "src": static("img/icon-512.png"),
            "sizes": "512x512",
            "type": "image/png",
            "purpose": "any maskable",
        },
    ]
    fields = {
        "name": site_name.current(),
        **dict.fromkeys(("id", "start_url", "scope"), "/"),
        "display": "standalone",
        "background_color": "#f3f0e7",
        "theme_color": "#fffefa",
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")


@cookieless
@require_safe
def script_catalog(request: HttpRequest) -> HttpResponse:
    """Embeds load it too, so its address says the language, and not a cookie."""
    if (language := request.GET.get("language", "")) in dict(settings.LANGUAGES):
        translation.activate(language)
    response = render_catalog()
    # The site's release may have changed since the reader's page was made.
    if request.get_full_path() == script_catalog_url():
        response["Cache-Control"] = "private, max-age=31536000, immutable"
    return response


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    sitemap = site_url_of(request) + reverse("sitemap")
    return render(request, "robots.txt", {"sitemap": sitemap}, "text/plain; charset=utf-8")


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Answers from memory, so also while the database hangs. Games go on without Redis."""
    if problem := hub.health_problem():
        status, headers = HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "1"}
        response = JsonResponse({"status": problem}, status=status, headers=headers)
        # The cause is in the log already, and Django would add an error for each probe.
        response._has_been_logged = True  # type: ignore[attr-defined]
        return response
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        raise Http404
    return HttpResponse(generate_latest(), CONTENT_TYPE_LATEST)


def server_error(request: HttpRequest) -> HttpResponse:
    """Renders the 500 or 503 page without context processors, which need the database."""
    is_outage = isinstance(sys.exception(), UNAVAILABLE)
    status = HTTPStatus.SERVICE_UNAVAILABLE if is_outage else HTTPStatus.INTERNAL_SERVER_ERROR
    if not is_for_api(request):
        page = render_to_string(f"{status.value}.html")
        return with_retry_after(HttpResponse(page, status=status))
    if is_outage:
        return as_json(SocketRefusal("unavailable"))
    text = gettext_noop(
        "There was a server error. Check whether that was done before you try again."
    )
    return as_json(Refusal(Sentence(text), "server-error", status))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """For what Django cannot read, such as a broken form or an unknown host."""
    if not is_for_api(request):
        return defaults.bad_request(request, exception)
    text = gettext_noop("The request could not be read.")
    return as_json(InvalidInput(Sentence(text), "bad-request"))
