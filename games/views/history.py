from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.models import Game


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    games = Game.objects.finished().with_players().order_by("-ended_at", "-id")
    page = Paginator(games, 30).get_page(request.GET.get("page"))
    return render(request, "games/history.html", {"page": page})
