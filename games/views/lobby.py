from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user_id
from games.live.hub import hub
from games.lobby.feed import Reader, views_for
from kropki.computer.thought import LEVELS


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    reader = Reader(authenticated_user_id(request), request.LANGUAGE_CODE)
    context = {"lobby": views_for({reader}, hub.online_user_ids)[reader], "levels": LEVELS}
    return render(request, "lobby/page.html", context)
