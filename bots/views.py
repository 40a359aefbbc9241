from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user
from accounts.forms import PasswordForm
from accounts.models import User
from accounts.requests import member_required, post_data, require_form_methods
from bots import services
from bots.models import OnlineBot
from bots.terms import GamePace
from games.rules.permissions import may_invite
from runtime.errors import as_page

MAX_LISTED = 200
_CLOCKS = {GamePace.LIVE: "increment", GamePace.UNTIMED: "none", GamePace.CORRESPONDENCE: "days"}
_USUAL_SIDE = 20


@require_safe
@never_cache
def online(request: HttpRequest) -> HttpResponse:
    reader = authenticated_user(request)
    bots = OnlineBot.objects.listed().prefetch_related("user__ratings")[:MAX_LISTED]
    return render(
        request, "bots/online.html", {"bots": [(bot, _invite_url(bot, reader)) for bot in bots]}
    )


def _invite_url(bot: OnlineBot, reader: User | None) -> str:
    """The form, filled in with terms that the bot accepts."""
    query = {"opponent": bot.user.nick}
    if terms := bot.terms:
        side = min(max(_USUAL_SIDE, terms.min_side), terms.max_side)
        query |= {
            "variant": max(terms.variants, key=lambda variant: may_invite(reader, variant)),
            "clock": next(clock for pace, clock in _CLOCKS.items() if pace in terms.paces),
            "size": f"{side}x{side}",
            "stakes": "casual",
        }
    return reverse("games:invite", query=query)


@require_form_methods
@member_required
def convert(request: HttpRequest, member: User) -> HttpResponse:
    if member.is_bot:
        return redirect("accounts:tokens")
    if refusal := services.refusal_to_convert(member):
        return as_page(request, refusal, context={"back": reverse("accounts:tokens")})
    form = PasswordForm(member, post_data(request))
    if not form.is_valid():
        return render(request, "bots/convert.html", {"form": form})
    services.convert(member)
    messages.info(request, _("This account is a bot."))
    return redirect("accounts:tokens")
