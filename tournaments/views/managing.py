"""The organisers' page, and what organisers and staff post."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import Form, model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.requests import require_form_methods, user_required
from runtime.errors import BadFields, Refusal, as_page
from runtime.posts import accepts
from runtime.qr_codes import qr_code
from tournaments import seasons
from tournaments.formats.results import Format
from tournaments.forms import managing as forms
from tournaments.models import Entry, Pace, State, Tournament
from tournaments.models.entry import BY_NAME
from tournaments.services import organising, undoing
from tournaments.views.pages import action, find_as_organiser

_TEMPLATE = "tournaments/manage.html"
MAX_PAIRINGS_OFFERED = 1000


def _actions(now: datetime) -> dict[str, tuple[type[Form], Callable[..., None]]]:
    """Each service takes the tournament's id, the organiser, and the values of its form."""
    return {
        "limits": (forms.LimitsForm, organising.set_limits),
        "options": (forms.OptionsForm, organising.set_options),
        "approve": (forms.EntryForm, organising.approve),
        "remove": (forms.EntryForm, partial(organising.remove, now=now)),
        "organiser": (forms.OrganiserForm, organising.add_organiser),
        "dismiss": (forms.OrganiserForm, organising.remove_organiser),
        "time": (forms.TimeForm, partial(organising.move_deadline, now=now)),
        "correct": (forms.CorrectionForm, partial(organising.correct, now=now)),
        "division": (forms.DivisionForm, organising.move_to_division),
        "cancel": (Form, partial(organising.cancel, now=now)),
        "reinstate": (forms.EntryForm, partial(undoing.reinstate, now=now)),
        "replay": (forms.PairingForm, partial(undoing.replay, now=now)),
        "undraw": (forms.RoundForm, partial(undoing.undo_draw, now=now)),
        "restore": (Form, partial(undoing.restore, now=now)),
    }


@require_form_methods
@never_cache
@user_required
@accepts("action", *(form_class for form_class, _service in _actions(timezone.now()).values()))
def manage(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    """A post names its `action`."""
    found = find_as_organiser(request, user, tournament_id)
    context = partial(_context, request, found, user)
    if request.method != "POST":
        return render(request, _TEMPLATE, context())
    name, actions = request.POST.get("action", ""), _actions(timezone.now())
    if name not in actions:
        raise BadFields({"action": [_("There is no such action.")]})
    form_class, service = actions[name]
    form = form_class(request.POST)
    if not form.is_valid():
        return render(request, _TEMPLATE, context() | {f"{name}_form": form}, status=400)
    values = [form.cleaned_data] if name in ("limits", "options") else form.cleaned_data.values()
    try:
        service(found.pk, user, *values)
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, context() | {f"{name}_form": form})
    messages.info(request, _("Saved."))
    if not found.is_organised_by(user):
        return redirect(found)
    return redirect("tournaments:manage", found.pk)


@action
def next_season(request: HttpRequest, user: User, found: Tournament) -> Tournament:
    return organising.next_season(found.pk, user)


@action
def start(request: HttpRequest, user: User, found: Tournament) -> str | None:
    organising.start_at_once(found.pk, user)
    if found.is_on_paper:
        return reverse("tournaments:results", args=[found.pk])
    found.refresh_from_db()
    is_held = found.is_held(timezone.now())
    return reverse("tournaments:pair", args=[found.pk]) if is_held else None


@accepts("stop")
@action
def set_weekly(request: HttpRequest, user: User, found: Tournament) -> None:
    zone = "" if "stop" in request.POST else timezone.get_current_timezone_name()
    organising.set_weekly(found.pk, user, zone)


@action
def take_down(request: HttpRequest, user: User, found: Tournament) -> None:
    organising.take_down(found.pk, user, timezone.now())


def _context(request: HttpRequest, found: Tournament, user: User) -> dict[str, Any]:
    query = f"?{urlencode({'code': found.entry_code})}" if found.entry_code else ""
    link = request.build_absolute_uri(found.get_absolute_url() + query)
    entries = list(found.entries.select_related("user").order_by(*BY_NAME))
    pairings = found.pairings.exclude(red=None).select_related("blue__user", "red__user")
    is_held = found.is_held(timezone.now())
    is_open = found.state == State.OPEN
    has_time = is_open or is_held or found.pace == Pace.APPOINTMENT or found.format == Format.ARENA
    moment = found.starts_at if is_open else found.held_until if is_held else found.deadline
    return {
        "tournament": found,
        "link": link,
        "qr_code": qr_code(link),
        "requested": [each for each in entries if each.status == Entry.Status.REQUESTED],
        "playing": [each for each in entries if each.status in Entry.PLAYING],
        "gone": [each for each in entries if each.is_gone and undoing.can_return(found, each)],
        "can_undo_draw": undoing.can_undo_draw(found),
        "is_held": is_held,
        "dismissible": organising.dismissible_by(found, user),
        "divisions": seasons.planned(found) if is_open and found.format == Format.LEAGUE else [],
        "pairings": pairings.order_by("-round", "pk")[:MAX_PAIRINGS_OFFERED],
        "limits_form": forms.LimitsForm(initial=model_to_dict(found, forms.LimitsForm.base_fields)),
        "options_form": forms.OptionsForm(initial=model_to_dict(found, found.options_to_choose)),
        "may_repeat": found.can_repeat and found.club and found.club.is_led_by(user.pk),
        "time_form": has_time and forms.TimeForm(initial={"time": moment}),
        "organiser_form": forms.OrganiserForm(),
        "correct_form": forms.CorrectionForm(),
    }
