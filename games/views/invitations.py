from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import authenticated_user, authenticated_user_id
from accounts.forms import GuestForm
from accounts.models import User
from accounts.repeats import create_once
from accounts.requests import (
    as_user_or_new_guest,
    require_form_methods,
    user_required,
)
from accounts.services import identity
from games.forms import InvitationForm, RematchForm
from games.lobby import invitations, last_terms, rematches, stakes
from games.models import Game, Invitation
from games.play.refusals import GameRefusal
from games.rules.permissions import VariantNotAllowed
from games.views.terms import (
    form_context,
    initial_terms,
    requested_starting_position,
    variants_context,
)
from runtime.errors import Refusal, as_page
from runtime.posts import accepts

_FORM_NAME = "invitation"


@require_form_methods
@accepts(InvitationForm)
def new(request: HttpRequest) -> HttpResponse:
    user = authenticated_user(request)
    if user is None:
        # Not a redirect: that would tell a client that its invitation had been made.
        status = HTTPStatus.FORBIDDEN if request.method == "POST" else HTTPStatus.OK
        context = {"form": GuestForm(), "next": request.get_full_path()}
        return render(request, "accounts/guest.html", context, status=status)
    starting_position = requested_starting_position(request)
    if request.method != "POST":
        initial = initial_terms(request, _FORM_NAME, starting_position)
        if initial.get("opponent"):
            initial["audience"] = Invitation.Audience.PLAYER
        return _form_page(request, user, InvitationForm(None, starting_position, initial=initial))
    form = InvitationForm(request.POST.dict(), starting_position)
    if not form.is_valid():
        return _form_page(request, user, form)
    try:
        invitation = create_once(request, user, Invitation, lambda: form.save(user))
    except Refusal as refusal:
        return _form_page(request, user, form, refusal)
    last_terms.remember(user, _FORM_NAME, form.worth_remembering())
    return redirect(invitation)


def _form_page(
    request: HttpRequest, user: User, form: InvitationForm, refusal: Refusal | None = None
) -> HttpResponse:
    context = form_context(form) | variants_context(form, user, VariantNotAllowed())
    return _render(request, "invitations/new.html", context, refusal)


@require_form_methods
@never_cache
@accepts(GuestForm)
def invitation(request: HttpRequest, invitation_id: str) -> HttpResponse:
    found = get_object_or_404(Invitation, pk=invitation_id)
    user = authenticated_user(request)
    if request.method != "POST":
        if found.game and found.game.colour_of(authenticated_user_id(request)):
            return redirect(found.game)
        if found.inviter == user and not found.is_open:
            invitations.dismiss(found)
            if game := _game_begun_instead(found):
                return redirect(game)
        return _invitation_page(request, found, GuestForm())
    if "warn" in request.GET and invitations.timed_game_of(user, found):
        return redirect(found)
    form = GuestForm(request.POST)
    if user is None and not form.is_valid():
        return _invitation_page(request, found, form)
    try:
        with as_user_or_new_guest(request, "" if user else form.cleaned_data["nick"]) as player:
            game = invitations.accept(found.pk, player)
    except identity.NickTaken as error:
        form.add_error("nick", str(error))
        return _invitation_page(request, found, form)
    except Refusal as refusal:
        found.refresh_from_db()
        return _invitation_page(request, found, form, refusal)
    return redirect(game)


def _game_begun_instead(withdrawn: Invitation) -> Game | None:
    """Returns the inviter's running game, if its start withdrew this invitation."""
    if withdrawn.cause != Invitation.Cause.GAME_BEGAN:
        return None
    games = Game.objects.live_against_people(withdrawn.inviter_id)
    return games.last()


def _invitation_page(
    request: HttpRequest, found: Invitation, form: GuestForm, refusal: Refusal | None = None
) -> HttpResponse:
    user = authenticated_user(request)
    obstacle = invitations.refusal_to_accept(found, user)
    is_waiting = found.is_open and found.inviter == user
    context = {
        "invitation": found,
        "link": request.build_absolute_uri(found.get_absolute_url()),
        "form": form,
        "is_waiting": is_waiting,
        "can_accept": obstacle is None,
        "stakes": None if obstacle else stakes.for_invitation(found, user),
        "refusal": None if is_waiting else obstacle,
        "timed_game": invitations.timed_game_of(user, found) if found.is_open else None,
    }
    return _render(request, "invitations/detail.html", context, refusal)


@require_POST
@user_required
def decline(request: HttpRequest, user: User, invitation_id: str) -> HttpResponse:
    return _close(request, user, invitation_id, invitations.decline)


@require_POST
@user_required
def cancel(request: HttpRequest, user: User, invitation_id: str) -> HttpResponse:
    return _close(request, user, invitation_id, invitations.cancel)


@require_POST
@user_required
@accepts(RematchForm)
def rematch(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    game = get_object_or_404(Game, pk=game_id)
    try:
        level = RematchForm(request.POST).chosen_level()
        if not game.computer:
            return redirect(rematches.rematch(game.pk, user))
        again = partial(rematches.against_computer, game, user, level)
        return redirect(create_once(request, user, Game, again))
    except Refusal as refusal:
        return as_page(request, refusal, context={"back": game.get_absolute_url()})


def _close(
    request: HttpRequest, user: User, invitation_id: str, close: Callable[[str, User], None]
) -> HttpResponse:
    found = get_object_or_404(Invitation, pk=invitation_id)
    try:
        close(found.pk, user)
    except Refusal as refusal:
        return _invitation_page(request, found, GuestForm(), refusal)
    found.refresh_from_db()
    if found.game:
        messages.info(request, str(GameRefusal("invitation-accepted")))
    return redirect(found.game or "games:lobby")


def _render(
    request: HttpRequest, template: str, context: dict[str, Any], refusal: Refusal | None
) -> HttpResponse:
    if refusal:
        return as_page(request, refusal, template, context)
    return render(request, template, context)
