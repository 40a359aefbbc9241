"""The pages on which an organiser lists and corrects the players of a tournament on paper."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.requests import post_data, require_form_methods, user_required
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from tournaments import teams
from tournaments.forms.paper import EntrantForm, EntrantsForm
from tournaments.models import Entry, Tournament
from tournaments.models.entry import BY_NAME
from tournaments.services import lineups, paper_entrants, undoing
from tournaments.views.pages import find_on_paper, real_names_in

_LIST, _ONE = "tournaments/paper/entrants.html", "tournaments/paper/entrant.html"


@require_form_methods
@never_cache
@user_required
@accepts(EntrantsForm, is_upload=True)
def entrants(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    found = find_on_paper(request, user, tournament_id)
    form = EntrantsForm(post_data(request), request.FILES or None)
    if not found.team_size:
        del form.fields["team"]
    if not form.is_valid():
        return render(request, _LIST, _context(found, user, form))
    names, team = form.cleaned_data["names"], form.cleaned_data.get("team", "")
    try:
        paper_entrants.add(found.pk, user, names, team, form.cleaned_data["club"])
    except Refusal as refusal:
        return as_page(request, refusal, _LIST, _context(found, user, form))
    messages.info(request, _("Players added: %(players)d.") % {"players": len(names)})
    return redirect("tournaments:entrants", found.pk)


@require_form_methods
@never_cache
@user_required
@accepts(EntrantForm, "withdraw", "reinstate")
def entrant(request: HttpRequest, user: User, tournament_id: str, entry_id: int) -> HttpResponse:
    """A post has a `name` and a `team`, or else `withdraw` or `reinstate`."""
    found = find_on_paper(request, user, tournament_id)
    entry = get_object_or_404(found.entries, pk=entry_id)
    form = EntrantForm(post_data(request), initial={"name": entry.name, "team": entry.team})
    context = {"tournament": found, "entry": entry, "form": form}
    if not form.is_valid():
        return render(request, _ONE, context)
    try:
        if "withdraw" in request.POST:
            paper_entrants.withdraw(found.pk, user, entry.pk, timezone.now())
        elif "reinstate" in request.POST:
            undoing.reinstate(found.pk, user, entry.pk, timezone.now())
        else:
            paper_entrants.change(found.pk, user, entry.pk, **form.cleaned_data)
    except Refusal as refusal:
        return as_page(request, refusal, _ONE, context)
    return redirect("tournaments:entrants", found.pk)


def _context(found: Tournament, user: User, form: EntrantsForm) -> dict[str, Any]:
    listed = found.entries.exclude(status=Entry.Status.REQUESTED).select_related("user")
    entries = list(listed.order_by(*BY_NAME))
    team_of = teams.name_by_entry(found, entries)
    return {
        "tournament": found,
        "form": form,
        "entries": [(entry, team_of.get(entry.pk, "")) for entry in entries],
        "real_names": real_names_in(found, user),
        "clubs": lineups.clubs_of(found, user),
    }
