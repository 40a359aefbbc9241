from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.requests import site_url_of
from games.history.exports import export_response
from games.history.search import Search
from games.sharing.card_picture import Card
from games.sharing.cards import card_view
from runtime.errors import Refusal, as_text
from runtime.spreadsheets import csv_response
from tournaments import cards, exports, feed
from tournaments.views.pages import find


@require_safe
def calendar(request: HttpRequest) -> HttpResponse:
    return HttpResponse(feed.calendar(site_url_of(request)), "text/calendar; charset=utf-8")


@require_safe
def standings(request: HttpRequest, tournament_id: str) -> HttpResponse:
    found = find(request, tournament_id)
    return csv_response(str(found), exports.standings_rows(found))


@require_safe
def teams(request: HttpRequest, tournament_id: str) -> HttpResponse:
    found = find(request, tournament_id)
    return csv_response(f"{found} teams", exports.team_rows(found))


@require_safe
def games(request: HttpRequest, tournament_id: str) -> HttpResponseBase:
    found = find(request, tournament_id)
    try:
        rate_limits.hit("exports", rate_limits.client_ip(request))
        zone = timezone.get_current_timezone()
        # A record has its players' nicks, so where pupils are numbered it is read as a visitor's.
        user = authenticated_user(request)
        viewer = user if user and (user.is_pupil or not found.hides_pupils) else None
        search = Search(viewer, tournament_id=found.pk, includes_private=True, zone=zone)
        return export_response(search, str(found))
    except Refusal as refusal:
        return as_text(refusal)


@card_view
def card(request: HttpRequest, tournament_id: str) -> Card:
    return cards.card_of(find(request, tournament_id))
