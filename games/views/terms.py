"""The pages of the forms that start a game."""

from http import HTTPStatus
from typing import Any, cast

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.authentication import authenticated_user, authenticated_user_id
from accounts.forms import GuestForm
from accounts.models import User
from accounts.pupils import people_known_to, player_named
from accounts.repeats import create_once
from accounts.requests import as_user_or_new_guest, require_form_methods, user_required
from games import labels, remembered_terms
from games.computer import fair_play
from games.fields import PRESET_SIZES
from games.forms import ComputerForm, InvitationForm, TermsForm
from games.models import Game, Invitation, StartingPosition, Terms
from games.play.refusals import GameRefusal
from games.rules.permissions import may_invite
from kropki import Variant
from runtime.computer.availability import check_has_computer
from runtime.errors import Refusal, as_page
from runtime.posts import accepts

_Form = InvitationForm | ComputerForm


@require_form_methods
@accepts(InvitationForm)
def invite(request: HttpRequest) -> HttpResponse:
    if authenticated_user(request):
        return _page(request, InvitationForm)
    # Not a redirect: that would tell a client that its invitation had been made.
    status = HTTPStatus.FORBIDDEN if request.method == "POST" else HTTPStatus.OK
    context = {"form": GuestForm(), "next": request.get_full_path()}
    return render(request, "accounts/guest.html", context, status=status)


@require_POST
@user_required
def invite_on_last_terms(request: HttpRequest, user: User, nick: str) -> HttpResponse:
    invitee = get_object_or_404(player_named(nick, user))
    form = remembered_terms.quick_form(user, invitee)
    if not form.is_valid():
        return render(request, form.page, _context(form, user))
    try:
        with transaction.atomic():
            # Locked, so that a second press finds the first one's invitation.
            User.objects.lock(user.pk)
            terms = Terms.columns(form.options(), form.time_control())
            sent = Invitation.objects.open().filter(inviter=user, invitee=invitee, **terms)
            return redirect(sent.first() or form.save(user))
    except Refusal as refusal:
        return as_page(request, refusal, form.page, _context(form, user))


@require_form_methods
@accepts(ComputerForm)
def play_computer(request: HttpRequest) -> HttpResponse:
    check_has_computer()
    return _page(request, ComputerForm)


def _page(request: HttpRequest, form_class: type[_Form]) -> HttpResponse:
    user, starting_position = authenticated_user(request), requested_starting_position(request)
    if request.method == "POST":
        form = form_class(request.POST.dict(), starting_position)
    else:
        initial = remembered_terms.last_terms(user, form_class.name)
        initial |= _asked_for(request, starting_position)
        form = form_class(None, starting_position, initial=initial)
    if isinstance(form, InvitationForm):
        form.made_by(user)
    if not form.is_valid():
        return render(request, form.page, _context(form, user))
    try:
        return redirect(_save(request, form))
    except Refusal as refusal:
        return as_page(request, refusal, form.page, _context(form, user))


def requested_starting_position(request: HttpRequest) -> StartingPosition | None:
    """The position that the address names, if any. Raises `Refusal` if it is not stored."""
    if "position" not in request.GET:
        return None
    position_id = request.GET["position"]
    if position_id.isalnum() and (found := StartingPosition.objects.filter(pk=position_id).first()):
        return found
    raise GameRefusal("position-gone")


def form_context(form: TermsForm, user: User | None) -> dict[str, Any]:
    return {
        "form": form,
        "defaults": {
            name: "" if field.initial is None else str(field.initial)
            for name, field in form.fields.items()
        },
        "starting_position": form.starting_position,
        "preset_sizes": PRESET_SIZES,
        "variants": [
            (variant, name, labels.VARIANT_SUMMARIES[variant], may_invite(user, variant))
            for variant, name in labels.VARIANTS.items()
        ],
        "chosen_variant": form["variant"].value(),
    }


def _asked_for(request: HttpRequest, starting_position: StartingPosition | None) -> dict[str, str]:
    if (answered_id := request.GET.get("answer_to", "")).isalnum():
        received = Invitation.objects.filter(
            invitee=authenticated_user_id(request), audience="player"
        )
        return remembered_terms.fields_to_answer(get_object_or_404(received, pk=answered_id))
    colour = {"colour": starting_position.to_move} if starting_position else {}
    audience = {"audience": "player"} if request.GET.get("opponent") else {}
    return colour | request.GET.dict() | audience


def _save(request: HttpRequest, form: _Form) -> Game | Invitation:
    if isinstance(form, ComputerForm) and form.starting_position:
        # The computer's first move would be advice.
        user_id = authenticated_user_id(request)
        fair_play.check_not_seated(user_id)
        fair_play.check_position(user_id, form.starting_position.opening.board)
    with as_user_or_new_guest(request) as player:
        made = create_once(request, player, form.model, lambda: form.save(player))
        remembered_terms.remember(player, form.name, form)
    return cast(Game | Invitation, made)


def _context(form: _Form, user: User | None) -> dict[str, Any]:
    allowed = [variant for variant in Variant if may_invite(user, variant)]
    offered = [form.starting_position.variant] if form.starting_position else [*Variant]
    chosen = form["variant"].value()
    return form_context(form, user) | {
        "chosen_variant": chosen if chosen in allowed else allowed[0],
        "why_closed": None if {*offered} <= {*allowed} else form.variant_refusal(),
        "levels": labels.LEVEL_SUMMARIES,
        "classmates": user
        and user.is_pupil
        and people_known_to(user).exclude(pk=user.pk).order_by("nick_key"),
    }
