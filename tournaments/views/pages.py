"""The calendar, the form for a new event, and an event's own page with what players do there."""

from collections.abc import Callable
from functools import partial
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


def find(request: HttpRequest, tournament_id: str) -> Tournament:
    """Raises 404 for an event that was taken down, unless staff are asking."""
    user = authenticated_user(request)
    return get_object_or_404(
        Tournament.objects.all() if user and user.is_staff else Tournament.objects.shown(),
        pk=tournament_id,
    )


@require_safe
@never_cache
def calendar(request: HttpRequest) -> HttpResponse:
    public, user = Tournament.objects.listed(), authenticated_user(request)
    context = {
        "running": public.running().top(MAX_LISTED),
        "coming": public.coming().top(MAX_LISTED),
        "past": public.filter(state=State.FINISHED).order_by("-ended_at").top(MAX_LISTED),
    }
    if user:
        joined = user.entries.exclude(status__in=Entry.GONE).values("tournament")
        own = Q(pk__in=joined) | Q(pk__in=user.organised.values("pk"))
        unfinished = Tournament.objects.shown().filter(own, state__in=UNFINISHED)
        context["own"] = unfinished.order_by("-created_at").top(MAX_LISTED)
    return render(request, "tournaments/calendar.html", context)


@require_form_methods
@member_required
@accepts(TournamentForm)
def new(request: HttpRequest, member: User) -> HttpResponse:
    starting_position, template = requested_starting_position(request), "tournaments/new.html"
    if request.method != "POST":
        return render(
            request,
            template,
            form_context(TournamentForm(None, starting_position, initial=request.GET.dict())),
        )
    form = TournamentForm(request.POST.dict(), starting_position)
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
    template = "tournaments/live.html" if "live" in request.GET else "tournaments/tournament.html"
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
            with as_user_or_new_guest(
                request, form.cleaned_data["nick"] if is_visitor else ""
            ) as player:
                entries.join(found.pk, player, code)
            return redirect(found)
    except identity.NickTaken as error:
        form.add_error("nick", str(error))
    except Refusal as refusal:
        return as_page(
            request,
            refusal,
            "tournaments/tournament.html",
            _context(request, found) | {"guest_form": form},
        )
    return render(
        request, "tournaments/tournament.html", _context(request, found) | {"guest_form": form}
    )


@require_POST
@user_required
def withdraw(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    return act(
        request, tournament_id, lambda: entries.withdraw(tournament_id, user, timezone.now())
    )


@require_POST
@user_required
def pause(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    return act(request, tournament_id, lambda: entries.pause(tournament_id, user))


def act(request: HttpRequest, tournament_id: str, action: Callable[[], object]) -> HttpResponse:
    """Does something to an event, and goes back to its page, with the refusal if there is one."""
    found = find(request, tournament_id)
    try:
        action()
    except Refusal as refusal:
        return as_page(request, refusal, "tournaments/tournament.html", _context(request, found))
    return redirect(found)


def _context(request: HttpRequest, found: Tournament) -> dict[str, Any]:
    user, asked = authenticated_user(request), request.GET.get("round", "")
    entry = found.entries.filter(user=user).first() if user else None
    own = Q(blue=entry) | Q(red=entry)
    undecided = found.pairings.filter(own, result="").select_related("blue__user", "red__user")
    players, now = found.count_players(), timezone.now()
    return {
        "tournament": found,
        "entry": entry,
        "own_pairings": undecided.order_by("round") if entry and not found.is_over else (),
        "is_organiser": found.is_organised_by(user),
        "requests": found.entries.filter(status=Entry.Status.REQUESTED).count(),
        "is_held": found.is_held(now),
        "is_in_break": found.state == State.RUNNING and found.next_round_at,
        "is_busy": entry and other_games.busy_user_ids().filter(user=entry.user_id).exists(),
        "players": players,
        "following": Tournament.objects.shown().filter(previous=found).first(),
        "overview": display.overview(
            found, int(asked) if asked.isdecimal() and len(asked) < 6 else None
        ),
        "log": found.log.select_related(
            "actor", "subject", "pairing__blue__user", "pairing__red__user"
        ).order_by("-pk")[:MAX_LOG_SHOWN],
        "refresh_seconds": display.refresh_seconds(found, players),
        "code": request.POST.get("code") or request.GET.get("code", ""),
        "guest_form": GuestForm(),
    }
