"""The pages for a room of real tables: the organisers' results, and the projector's."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.requests import require_form_methods, user_required
from runtime import timestamps
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from tournaments.drawing import Drawing, Screen, Selection
from tournaments.forms.paper import ResultForm, TimerForm
from tournaments.models import Tournament
from tournaments.services import paper_rounds
from tournaments.views.pages import find, find_on_paper, real_names_in, socket_address, valid_values

_RESULTS = "tournaments/paper/results_page.html"


@require_form_methods
@never_cache
@user_required
@accepts(ResultForm)
def results(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    """Its query may name a `round`."""
    found = find_on_paper(request, user, tournament_id)
    if request.method != "POST":
        return render(request, _RESULTS, _results_context(request, found, user))
    form = ResultForm(request.POST)
    valid_values(form)
    try:
        paper_rounds.set_result(found.pk, user, *form.change(), timezone.now())
    except Refusal as refusal:
        return as_page(request, refusal, _RESULTS, _results_context(request, found, user))
    return redirect(request.get_full_path())


@require_POST
@user_required
@accepts(TimerForm)
def timer(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    found = find_on_paper(request, user, tournament_id)
    values = valid_values(TimerForm(request.POST))
    paper_rounds.set_timer(found.pk, user, values["timer"], values["minutes"], timezone.now())
    return redirect("tournaments:results", found.pk)


@require_safe
@never_cache
def projector(request: HttpRequest, tournament_id: str) -> HttpResponse:
    found = find(request, tournament_id)
    is_organiser = found.is_organised_by(authenticated_user(request))
    context = _context(request, found, "projector") | {"is_organiser": is_organiser}
    return render(request, "tournaments/projector.html", context)


def _results_context(request: HttpRequest, found: Tournament, user: User) -> dict[str, Any]:
    """The results are drawn once for all organisers, so the page's script adds the real names."""
    names = real_names_in(found, user)
    entries = found.entries.filter(user__in=names).values_list("pk", "user")
    by_entry = {pk: names[user_id] for pk, user_id in entries}
    return _context(request, found, "results") | {"names_by_entry": by_entry}


def _context(request: HttpRequest, found: Tournament, screen: Screen) -> dict[str, Any]:
    number = Selection.parse(request.GET).round
    return {
        "tournament": found,
        "parts": Drawing.of(found.pk).screen_parts(screen, number),
        "socket": socket_address(found.get_absolute_url(), screen=screen, round=number),
        "now": timestamps.now_ms(),
    }
