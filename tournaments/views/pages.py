"""The calendar, and a tournament's page with what players do there."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.forms import GuestForm
from accounts.models import User
from accounts.pupils import real_names_for
from accounts.requests import View, as_user_or_new_guest, user_required
from accounts.services import identity
from chat.access import may_read
from games.lobby.arranging import with_boards
from runtime.errors import BadFields, Refusal, as_page
from runtime.posts import MAX_SHORT_LENGTH, accepts
from tournaments.drawing import Drawing, Selection, boards
from tournaments.forms.teams import ClubForm, JoinForm
from tournaments.models import UNFINISHED, State, Tournament
from tournaments.readers import Readers
from tournaments.refusals import TournamentRefusal
from tournaments.services import challenges, entries, paper_entrants

MAX_LISTED = 50
_TEMPLATE = "tournaments/tournament.html"


def find(request: HttpRequest, tournament_id: str) -> Tournament:
    user = authenticated_user(request)
    return get_object_or_404(Tournament.objects.accessible_to(user), pk=tournament_id)


def find_as_organiser(request: HttpRequest, user: User, tournament_id: str) -> Tournament:
    if not (found := find(request, tournament_id)).is_organised_by(user):
        raise TournamentRefusal("not-organiser")
    return found


def find_on_paper(request: HttpRequest, user: User, tournament_id: str) -> Tournament:
    if not (found := find_as_organiser(request, user, tournament_id)).is_on_paper:
        raise TournamentRefusal("not-on-paper")
    return found


def real_names_in(found: Tournament, reader: User | None) -> dict[int, str]:
    """Of the reader's own pupils, by user. Only for a page that is drawn for that reader alone."""
    return real_names_for(reader, User.objects.filter(pk__in=found.entries.values("user")))


def valid_values(form: Form) -> dict[str, Any]:
    """For a form whose values the page has made, and nobody has typed."""
    if not form.is_valid():
        raise BadFields(form.errors)
    return form.cleaned_data


def action(work: Callable[[HttpRequest, User, Tournament], Tournament | str | None]) -> View:
    """Makes a button's view. It goes back to the tournament, or on to where `work` says."""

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
    if user and user.is_pupil:
        public = public.none()
    finished = Tournament.objects.visible_to(user).filter(state=State.FINISHED)
    context = {
        "running": public.running().top(MAX_LISTED),
        "coming": public.coming().top(MAX_LISTED),
        "past": finished.order_by("-ended_at").top(MAX_LISTED),
    }
    if user:
        own = Tournament.objects.accessible_to if user.is_pupil else Tournament.objects.own
        unfinished = own(user).filter(state__in=UNFINISHED)
        context["own"] = unfinished.order_by("-created_at").top(MAX_LISTED)
    return render(request, "tournaments/calendar.html", context)


@require_safe
@never_cache
def tournament(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """Its query is a `Selection`. With `?me`, each list is turned to the reader's own row."""
    return render(request, _TEMPLATE, _context(request, find(request, tournament_id)))


@require_POST
@accepts(GuestForm, JoinForm)
def join(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """A visitor joins as a new guest, under the nick that they give."""
    found, form = find(request, tournament_id), GuestForm(request.POST)
    is_visitor, code = authenticated_user(request) is None, request.POST.get("code", "")
    club_id = valid_values(ClubForm(request.POST))["club"]
    try:
        entries.limit_guesses(found, code, rate_limits.client_ip(request))
        if not is_visitor or form.is_valid():
            nick = form.cleaned_data["nick"] if is_visitor else ""
            with as_user_or_new_guest(request, nick) as player:
                entries.join(found.pk, player, code, club_id)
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


@accepts(ClubForm)
@action
def play_for(request: HttpRequest, user: User, found: Tournament) -> None:
    entries.play_for(found.pk, user, valid_values(ClubForm(request.POST))["club"])


@action
def disown(request: HttpRequest, user: User, found: Tournament) -> None:
    paper_entrants.disown(found.pk, user)


def socket_address(page_address: str, **query: str | int) -> str:
    query["zone"] = timezone.get_current_timezone_name()
    return f"/ws{page_address}?{urlencode(query)}"


def _context(request: HttpRequest, found: Tournament) -> dict[str, Any]:
    user, selection = authenticated_user(request), Selection.parse(request.GET)
    drawing = Drawing.of(found.pk, may_lag=True)
    if user and "me" in request.GET and (entry := found.entries.filter(user=user).first()):
        selection = drawing.turned_to(entry.pk, selection)
    _seqs, drawn_boards = boards(drawing.board_ids())
    code = (request.POST.get("code") or request.GET.get("code", ""))[:MAX_SHORT_LENGTH]
    accessible = Tournament.objects.accessible_to(user)
    own = Readers(found, [user.pk] if user else []).own(user.pk if user else None)
    context = {
        "tournament": found,
        "parts": with_boards(drawing.parts(selection) | drawn_boards | own.hidden_parts),
        "own": own,
        "marker": own.marker or (str(user.pk) if user else ""),
        "has_chat": may_read(found.room, user.pk if user else None),
        "chat_classroom": found.classroom_id,
        "previous": found.previous_id and accessible.filter(next=found).first(),
        "has_listed_games": Tournament.objects.listed().filter(pk=found.pk).exists(),
        "socket": socket_address(found.get_absolute_url(), **selection._asdict(), code=code),
        "code": code,
        "guest_form": GuestForm(),
    }
    if found.is_challenge and own.is_organiser and not (found.rival_id or found.is_over):
        address = reverse("tournaments:challenge", args=[found.pk])
        link = f"{address}?key={challenges.key_of(found)}"
        context["challenge_link"] = request.build_absolute_uri(link)
    return context
