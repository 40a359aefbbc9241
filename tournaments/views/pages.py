"""The calendar, the form for a new tournament, and one's page with what players do there."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.forms import GuestForm
from accounts.models import User
from accounts.repeats import create_once
from accounts.requests import (
    View,
    as_user_or_new_guest,
    member_required,
    require_form_methods,
    user_required,
)
from accounts.services import identity
from games.views.terms import form_context, requested_starting_position
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from tournaments import display
from tournaments.forms import TournamentForm
from tournaments.models import UNFINISHED, Entry, State, Tournament
from tournaments.services import entries, organising, other_games

MAX_LISTED = 50
MAX_LOG_SHOWN = 200
_TEMPLATE = "tournaments/tournament.html"


def find(request: HttpRequest, tournament_id: str) -> Tournament:
    user = authenticated_user(request)
    return get_object_or_404(Tournament.objects.accessible_to(user), pk=tournament_id)


def action(work: Callable[[HttpRequest, User, Tournament], Tournament | None]) -> View:
    """Makes a button's view. It goes back to the tournament, or on to one that `work` returns."""

    @require_POST
    @user_required
    @wraps(work)
    def view(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
        found = find(request, tournament_id)
        try:
            return redirect(work(request, user, found) or found)
        except Refusal as refusal:
            return as_page(request, refusal, _TEMPLATE, _context(request, found))

    return view


@require_safe
@never_cache
def calendar(request: HttpRequest) -> HttpResponse:
    public, user = Tournament.objects.listed(), authenticated_user(request)
    finished = Tournament.objects.visible_to(user).filter(state=State.FINISHED)
    context = {
        "running": public.running().top(MAX_LISTED),
        "coming": public.coming().top(MAX_LISTED),
        "past": finished.order_by("-ended_at").top(MAX_LISTED),
    }
    if user:
        unfinished = Tournament.objects.own(user).filter(state__in=UNFINISHED)
        context["own"] = unfinished.order_by("-created_at").top(MAX_LISTED)
    return render(request, "tournaments/calendar.html", context)


@require_form_methods
@member_required
@accepts(TournamentForm)
def new(request: HttpRequest, member: User) -> HttpResponse:
    starting_position, template = requested_starting_position(request), "tournaments/new.html"
    posted = request.POST.dict() if request.method == "POST" else None
    form = TournamentForm(posted, starting_position, initial=request.GET.dict())
    if not form.is_valid():
        return render(request, template, form_context(form))
    try:
        create = partial(organising.create, member, form.tournament())
        return redirect(create_once(request, member, Tournament, create))
    except Refusal as refusal:
        return as_page(request, refusal, template, form_context(form))


@require_safe
@never_cache
def tournament(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """With `?live`, only the parts that change."""
    template = "tournaments/live.html" if "live" in request.GET else _TEMPLATE
    return render(request, template, _context(request, find(request, tournament_id)))


@require_POST
@accepts(GuestForm, "code")
def join(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """A visitor joins as a new guest, under the nick that they give."""
    found, form = find(request, tournament_id), GuestForm(request.POST)
    is_visitor, code = authenticated_user(request) is None, request.POST.get("code", "")
    try:
        entries.limit_guesses(found, code, rate_limits.client_ip(request))
        if not is_visitor or form.is_valid():
            nick = form.cleaned_data["nick"] if is_visitor else ""
            with as_user_or_new_guest(request, nick) as player:
                entries.join(found.pk, player, code)
            return redirect(found)
    except identity.NickTaken as error:
        form.add_error("nick", str(error))
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _context(request, found) | {"guest_form": form})
    return render(request, _TEMPLATE, _context(request, found) | {"guest_form": form})


@action
def withdraw(request: HttpRequest, user: User, found: Tournament) -> None:
    entries.withdraw(found.pk, user, timezone.now())


@action
def pause(request: HttpRequest, user: User, found: Tournament) -> None:
    entries.pause(found.pk, user)


def _context(request: HttpRequest, found: Tournament) -> dict[str, Any]:
    user, asked = authenticated_user(request), request.GET.get("round", "")
    # First, so that a page never claims a later version than it shows.
    version = display.version(found)
    round_number = int(asked) if asked.isdecimal() and len(asked) < 6 else None
    entry = found.entries.filter(user=user).first() if user else None
    own = Q(blue=entry) | Q(red=entry)
    undecided = found.pairings.filter(own, result="").select_related("blue__user", "red__user")
    log = found.log.select_related("actor", "subject", "pairing__blue__user", "pairing__red__user")
    players, accessible = found.count_players(), Tournament.objects.accessible_to(user)
    return {
        "tournament": found,
        "entry": entry,
        "own_pairings": undecided.order_by("round") if entry and not found.is_over else (),
        "is_organiser": found.is_organised_by(user),
        "requests": found.entries.filter(status=Entry.Status.REQUESTED).count(),
        "is_held": found.is_held(timezone.now()),
        "is_in_break": found.state == State.RUNNING and found.next_round_at,
        "is_busy": entry and other_games.busy_user_ids().filter(user=entry.user_id).exists(),
        "players": players,
        "previous": found.previous_id and accessible.filter(next=found).first(),
        "following": accessible.filter(previous=found).first(),
        # Not called here, since the parts that a page fetches again do not need it.
        "has_listed_games": Tournament.objects.listed().filter(pk=found.pk).exists,
        "version": version,
        "overview": display.overview(found, version, round_number),
        "log": log.order_by("-pk")[:MAX_LOG_SHOWN],
        "refresh_seconds": display.refresh_seconds(found, players),
        "code": request.POST.get("code") or request.GET.get("code", ""),
        "guest_form": GuestForm(),
    }
