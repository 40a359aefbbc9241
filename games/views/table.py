from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import instants, labels
from games.descriptions import table_json
from games.models import Event, Game


@require_safe
@never_cache
def table(request: HttpRequest, game_id: str) -> HttpResponse:
    game = get_object_or_404(Game.objects.with_players(), pk=game_id)
    page_data = {
        "table": table_json(game, request.user.pk) | {"now": instants.now()},
        "events": Event.between(game.id, 0, game.seq),
        "endings": labels.ENDINGS,
    }
    context = {"game": game, "you": game.colour_of(request.user.pk), "page_data": page_data}
    return render(request, "games/table.html", context)
