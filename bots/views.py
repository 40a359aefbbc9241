from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user
from accounts.forms import PasswordForm
from accounts.models import Relationship, User
from accounts.requests import member_required, post_data, require_form_methods
from bots import services
from bots.models import OnlineBot
from runtime.errors import as_page
from runtime.posts import accepts

MAX_LISTED = 200


@require_safe
@never_cache
def online(request: HttpRequest) -> HttpResponse:
    reader = authenticated_user(request)
    hidden = Relationship.objects.blocks_either_way([reader.pk])[reader.pk] if reader else ()
    listed = OnlineBot.objects.listed_for(reader.pk if reader else None).exclude(user__in=hidden)
    bots = listed.prefetch_related("user__ratings")[:MAX_LISTED]
    rows = [(bot, bot.invite_url(reader)) for bot in bots]
    return render(request, "bots/online.html", {"bots": rows})


@require_form_methods
@member_required
@accepts(PasswordForm)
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
