from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.requests import require_form_methods, user_required
from chat.access import may_read
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from tournaments.forms.managing import AcceptanceForm, ProposalForm
from tournaments.models import Pace
from tournaments.readers import pairings_by_user, phase_of
from tournaments.refusals import TournamentRefusal
from tournaments.services import appointments
from tournaments.views.pages import find, socket_address

_TEMPLATE = "tournaments/pairing.html"


@require_form_methods
@never_cache
@user_required
@accepts(ProposalForm, AcceptanceForm, "now")
def pairing(request: HttpRequest, user: User, tournament_id: str, pairing_id: int) -> HttpResponse:
    """A pair's own page. A post has a `time` to propose, `now`, or the time to `accept`."""
    tournament = find(request, tournament_id)
    online = tournament.pairings.exclude(red=None).exclude(tournament__pace=Pace.PAPER)
    found = get_object_or_404(online, pk=pairing_id)
    now = timezone.now()
    if not (own := pairings_by_user(tournament.pairings.filter(pk=found.pk), now).get(user.pk)):
        raise TournamentRefusal("not-paired")
    has_time = "time" in request.POST and "now" not in request.POST
    form = ProposalForm(request.POST if has_time else None)
    context = {
        "tournament": tournament,
        "pairing": found,
        "phase": phase_of(tournament, now),
        "appointment": own[0],
        "form": form,
        "has_chat": may_read(found.room, user.pk),
        "chat_classroom": tournament.classroom_id,
        "socket": socket_address(found.get_absolute_url()),
    }
    if request.method != "POST" or (form.is_bound and not form.is_valid()):
        return render(request, _TEMPLATE, context)
    try:
        if (acceptance := AcceptanceForm(request.POST)).is_valid():
            appointments.accept(found.pk, user, acceptance.cleaned_data["accept"], now)
        elif form.is_bound or "now" in request.POST:
            time = form.cleaned_data["time"] if form.is_bound else None
            appointments.propose(found.pk, user, time, now)
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, context)
    return redirect(found)
