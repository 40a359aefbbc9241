"""A player's card, and a member's choices about other players."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user
from accounts.models import Privacy, User
from accounts.pupils import player_named
from accounts.requests import member_required, post_data, require_form_methods
from bots.models import OnlineBot
from chat import conversations
from games import remembered_terms
from games.lobby.invitations import refusal_to_invite
from kropki.serial import Json
from players import friends, stats
from players.forms import AlertsForm, PrivacyForm
from players.models import Alerts
from players.services import profiles
from runtime.posts import accepts


@require_safe
@never_cache
def card(request: HttpRequest, nick: str) -> HttpResponse:
    """A part of a page, for a script to show."""
    player = get_object_or_404(player_named(nick, authenticated_user(request)), is_banned=False)
    context = contact_context(player, authenticated_user(request))
    context["ratings"] = stats.ratings_by_variant(player).values()
    return render(request, "players/card.html", context)


def contact_context(player: User, viewer: User | None) -> Json:
    """Where a player is, and what the viewer can do about them."""
    context: Json = {"player": player, "whereabouts": friends.whereabouts_of(player, viewer)}
    if viewer is None or viewer == player:
        return context
    relationships = viewer.relationships.filter(other=player)
    context |= {
        "relationship": relationships.values_list("kind", flat=True).first(),
        "can_follow": profiles.can_follow(viewer, player),
        "can_block": profiles.can_block(viewer, player),
        "can_invite": not refusal_to_invite(viewer, player),
        "can_write": not player.is_bot and conversations.may_write(viewer, player),
    }
    bots = OnlineBot.objects.listed_for(viewer.pk).filter(user=player).exclude(stated_terms=None)
    if player.is_bot and (bot := bots.first()):
        context["bot_url"] = bot.invite_url(viewer)
    elif (form := remembered_terms.quick_form(viewer, player)).is_valid():
        context["last_terms"] = remembered_terms.terms_of(form)
    return context


@require_form_methods
@member_required
@accepts(PrivacyForm, AlertsForm)
def choose(request: HttpRequest, member: User) -> HttpResponse:
    alerts = Alerts.objects.filter(user=member).first() or Alerts(user=member)
    privacy_form = PrivacyForm(post_data(request), initial=model_to_dict(Privacy.of(member.pk)))
    alerts_form = AlertsForm(post_data(request), initial=model_to_dict(alerts))
    if not (privacy_form.is_valid() and alerts_form.is_valid()):
        context = {"privacy_form": privacy_form, "alerts_form": alerts_form}
        return render(request, "players/choices.html", context)
    profiles.set_privacy(member, **privacy_form.cleaned_data)
    profiles.set_alerts(member, **alerts_form.cleaned_data)
    messages.info(request, _("Saved."))
    return redirect("players:choices")
