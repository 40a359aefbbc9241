from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user
from games import labels
from games.live.hub import hub
from games.lobby.feed import Reader


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    user = authenticated_user(request)
    reader = Reader(user.pk if user else None, request.LANGUAGE_CODE)
    view = hub.lobby.view_for_page(reader, user.nick if user else None)
    context = {"lobby": view, "levels": labels.LEVEL_SUMMARIES}
    return render(request, "lobby/page.html", context)
