"""The form for a new tournament."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import Club, User
from accounts.repeats import create_once
from accounts.requests import member_required, require_form_methods
from games.views.terms import form_context, requested_starting_position
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from tournaments import labels, teams
from tournaments.formats.results import Format
from tournaments.forms.creating import TournamentForm, fields_like
from tournaments.models import Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import organising

_TEMPLATE = "tournaments/new.html"


@require_form_methods
@member_required
@accepts(TournamentForm)
def new(request: HttpRequest, member: User) -> HttpResponse:
    """Its query may name a `club`, a tournament to `copy`, and any field's first value."""
    original = _original(request, member)
    club = _club(request, member, original)
    position = original.starting_position if original else requested_starting_position(request)
    initial = _fields_of_copy(original, club) if original else {}
    posted = request.POST.dict() | {"club": club.pk if club else ""}
    form = TournamentForm(
        posted if request.method == "POST" else None, position, initial=initial | request.GET.dict()
    )
    context = partial(_context, form, member, club)
    if not form.is_valid():
        return render(request, _TEMPLATE, context())
    try:
        create = partial(organising.create, member, form.tournament())
        return redirect(create_once(request, member, Tournament, create))
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, context())


def _original(request: HttpRequest, member: User) -> Tournament | None:
    if "copy" not in request.GET:
        return None
    copied_id = request.GET["copy"] if request.GET["copy"].isalnum() else ""
    original = get_object_or_404(Tournament.objects.accessible_to(member), pk=copied_id)
    if not original.is_organised_by(member):
        raise TournamentRefusal("not-organiser")
    return original


def _club(request: HttpRequest, member: User, original: Tournament | None) -> Club | None:
    led = Club.objects.led_by(member.pk)
    if club_id := request.POST.get("club") or request.GET.get("club"):
        if club := led.filter(pk=club_id if club_id.isalnum() else "").first():
            return club
        raise TournamentRefusal("not-leader")
    return next((club for club in original.sides if club in led), None) if original else None


def _fields_of_copy(original: Tournament, club: Club | None) -> dict[str, object]:
    fields = fields_like(original)
    if original.is_team_match:
        # The club that was challenged may be the one that asks for a return match.
        other = original.rival if club == original.club else original.club
        fields["rival"] = other.name if other and teams.is_public(other) else ""
    return fields


def _context(form: TournamentForm, member: User, club: Club | None) -> dict[str, object]:
    formats = [
        (each, name, labels.FORMAT_SUMMARIES[each])
        for each, name in labels.FORMATS.items()
        if club or each is not Format.TEAM_MATCH
    ]
    return form_context(form, member) | {"formats": formats, "club": club}
