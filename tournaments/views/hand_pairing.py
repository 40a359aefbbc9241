from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.requests import post_data, require_form_methods, user_required
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from tournaments.formats import by_hand
from tournaments.formats.results import Format
from tournaments.forms.managing import HandPairingForm
from tournaments.models import Entry, Tournament, schedule_of
from tournaments.models.entry import BY_NAME
from tournaments.services import draws, hand_pairing
from tournaments.views.pages import find_as_organiser, real_names_in

_TEMPLATE = "tournaments/hand_pairing.html"


@require_form_methods
@never_cache
@user_required
@accepts(HandPairingForm)
def pair(request: HttpRequest, user: User, tournament_id: str) -> HttpResponse:
    """A post has the entries that are to be `blue` and `red`. With no `red` it gives the bye."""
    found = find_as_organiser(request, user, tournament_id)
    form = HandPairingForm(post_data(request))
    if not form.is_valid():
        return render(
            request, _TEMPLATE, _context(found, user, form), status=400 if form.errors else 200
        )
    blue, red = form.cleaned_data["blue"], form.cleaned_data["red"]
    try:
        hand_pairing.pair(found.pk, user, blue, red, timezone.now())
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _context(found, user, form))
    messages.info(request, _("Saved."))
    if found.format == Format.SWISS and (blues := by_hand.rematches(schedule_of(found))):
        again = found.pairings.filter(round=found.round, blue__in=blues).by_table()
        text = _("These players have met before: %(pairs)s.")
        messages.warning(request, text % {"pairs": "; ".join(map(str, again))})
    return redirect("tournaments:pair", found.pk)


def _context(found: Tournament, user: User, form: HandPairingForm) -> dict[str, Any]:
    is_arena = found.format == Format.ARENA
    drawn = found.pairings.filter(result="") if is_arena else draws.latest(found)
    pairings = drawn.select_related("blue__user", "red__user").by_table()
    playing = found.entries.filter(status__in=Entry.PLAYING).exclude(seed=None)
    return {
        "tournament": found,
        "form": form,
        "real_names": real_names_in(found, user),
        "pairings": sorted(pairings, key=lambda each: each.round),
        "players": playing.select_related("user").order_by(*BY_NAME),
        "is_held": found.is_held(timezone.now()),
    }
