from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import find_token
from accounts.forms import TokenForm
from accounts.models import Token, User
from accounts.repeats import create_once
from accounts.requests import member_required, post_data, require_form_methods
from accounts.services import tokens
from runtime.errors import Refusal, as_page
from runtime.posts import accepts

_TEMPLATE = "accounts/tokens.html"


@require_form_methods
@never_cache
@member_required
@accepts(TokenForm)
def list_and_create(request: HttpRequest, member: User) -> HttpResponse:
    """The answer to the post is the only page that ever shows the secret."""
    form = TokenForm(member, post_data(request))
    context = {"form": form, "tokens": member.tokens.order_by("-pk")}
    if not form.is_valid():
        return render(request, _TEMPLATE, context)
    secret = None

    def create() -> Token:
        nonlocal secret
        secret = tokens.create(member, form.cleaned_data["name"], form.cleaned_data["scope"])
        return find_token(secret)

    try:
        token = create_once(request, member, Token, create)
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, context)
    made = {"form": TokenForm(member), "made": token, "secret": secret}
    return render(request, _TEMPLATE, context | made)


@require_POST
@member_required
def revoke(request: HttpRequest, member: User, token_id: int) -> HttpResponse:
    tokens.revoke(member, token_id)
    messages.info(request, _("Token revoked."))
    return redirect("accounts:tokens")
