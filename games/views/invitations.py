from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import authenticated_user, authenticated_user_id
from accounts.forms import GuestForm
from accounts.models import User
from accounts.repeats import create_once
from accounts.requests import as_user_or_new_guest, require_form_methods, user_required
from accounts.services import identity
from games.lobby import invitations, rematches, stakes
from games.models import Game, Invitation
from games.play.refusals import GameRefusal
from games.views.lookup import find_game, find_invitation
from kropki.computer.thought import LEVELS
from runtime.errors import Refusal, as_page
from runtime.posts import accepts

_LEVEL = forms.IntegerField(min_value=LEVELS[0], max_value=LEVELS[-1], required=False)


@require_form_methods
@never_cache
@accepts(GuestForm)
def invitation(request: HttpRequest, invitation_id: str) -> HttpResponse:
    found = find_invitation(request, invitation_id)
    user = authenticated_user(request)
    if request.method != "POST":
        if found.game and found.game.colour_of(authenticated_user_id(request)):
            return redirect(found.game)
        if found.inviter == user and not found.is_open:
            invitations.dismiss(found)
            if answer := found.answers.first():
                return redirect(answer)
            begun_instead = Game.objects.live_against_people(found.inviter_id).last()
            if begun_instead and found.cause == Invitation.Cause.GAME_BEGAN:
                return redirect(begun_instead)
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


def _invitation_page(
    request: HttpRequest, found: Invitation, form: GuestForm, refusal: Refusal | None = None
) -> HttpResponse:
    user = authenticated_user(request)
    obstacle = invitations.refusal_to_accept(found, user)
    is_waiting = found.is_open and found.inviter == user
    context = {
        "invitation": found,
        "public_title": invitations.title_for_visitor(found),
        "form": form,
        "begun_game": found.game_for(authenticated_user_id(request)),
        "is_waiting": is_waiting,
        "can_accept": obstacle is None,
        "stakes": None if obstacle else stakes.for_invitation(found, user),
        "refusal": None if is_waiting else obstacle,
        "timed_game": invitations.timed_game_of(user, found) if found.is_open else None,
    }
    if refusal:
        return as_page(request, refusal, "invitations/detail.html", context)
    return render(request, "invitations/detail.html", context)


@require_POST
@user_required
def close(request: HttpRequest, user: User, invitation_id: str, how: str) -> HttpResponse:
    found = find_invitation(request, invitation_id)
    try:
        (invitations.decline if how == "decline" else invitations.cancel)(found.pk, user)
    except Refusal as refusal:
        return _invitation_page(request, found, GuestForm(), refusal)
    found.refresh_from_db()
    if found.game:
        messages.info(request, str(GameRefusal("invitation-accepted")))
    return redirect(found.game or "games:lobby")


@require_POST
@user_required
@accepts(level=_LEVEL)
def rematch(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    game = find_game(request, game_id)
    try:
        if not game.computer:
            return redirect(rematches.rematch(game.pk, user))
        level = _LEVEL.clean(request.POST.get("level"))
        again = partial(rematches.against_computer, game, user, level)
        return redirect(create_once(request, user, Game, again))
    except Refusal as refusal:
        return as_page(request, refusal, context={"back": game.get_absolute_url()})
