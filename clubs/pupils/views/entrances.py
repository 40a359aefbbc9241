"""Logging in with a card, and taking over an account that a teacher has released."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import rate_limits, repeats
from accounts.models import User
from accounts.requests import member_of_repeat, post_data, require_form_methods
from accounts.services import identity
from accounts.stale_pages import for_any_page
from accounts.views.auth import LoginView
from clubs.pupils import cards, releases
from clubs.pupils.forms import CardForm, ClaimForm
from kropki.sentences import gettext_noop
from runtime.errors import Refusal, as_page
from runtime.posts import accepts


class BadCard(Refusal):
    code, status = "bad-card", HTTPStatus.FORBIDDEN
    text = gettext_noop("This card no longer works. Ask your teacher for a new one.")


@for_any_page
@sensitive_post_parameters()
@never_cache
@require_form_methods
@accepts(CardForm)
def card(request: HttpRequest) -> HttpResponse:
    """Unlike the log-in page, it also serves a browser in which someone else is logged in."""
    form = CardForm(request, post_data(request))
    try:
        user = _holder(request, form) if form.is_bound else None
    except Refusal as refusal:
        # A fresh form, because drawing a bound log-in form would try its password.
        form = CardForm(initial={"username": request.POST.get("username")})
        return as_page(request, refusal, "pupils/card.html", {"form": form})
    if user is None:
        return render(request, "pupils/card.html", {"form": form})
    identity.log_in(request, user)
    return redirect("/")


@for_any_page
@sensitive_post_parameters()
@never_cache
@require_form_methods
@accepts(ClaimForm)
def claim(request: HttpRequest) -> HttpResponse:
    form = ClaimForm(post_data(request))
    try:
        owner = _owner(request, form) if form.is_valid() else None
    except Refusal as refusal:
        return as_page(request, refusal, "pupils/claim.html", {"form": form})
    if owner is None:
        return render(request, "pupils/claim.html", {"form": form})
    identity.log_in(request, owner)
    text = _("The account is now yours. From now on, log in as %(nick)s with your new password.")
    messages.info(request, text % {"nick": owner})
    return redirect("/")


def _holder(request: HttpRequest, form: CardForm) -> User | None:
    if not (secret := request.POST.get("secret")):
        return LoginView(request=request).get_user(form)
    rate_limits.hit("log_ins", rate_limits.client_ip(request))
    pupil = cards.holder_of(secret)
    if pupil is None or pupil.is_banned:
        raise BadCard
    return pupil


def _owner(request: HttpRequest, form: ClaimForm) -> User:
    rate_limits.hit("log_ins", rate_limits.client_ip(request))
    typed, command_id = form.cleaned_data, repeats.log_in_command_id(request)
    try:
        return releases.claim(typed["code"], typed["password1"], typed["nick"], command_id)
    except releases.BadCode:
        if owner := member_of_repeat(request):
            return owner
        raise
