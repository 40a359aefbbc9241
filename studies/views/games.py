"""The ways from a game's table to a study."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.repeats import create_once
from accounts.requests import member_required
from games.views.lookup import find_game
from studies import services
from studies.models import Study


@require_POST
def go_over(request: HttpRequest, game_id: str) -> HttpResponse:
    if (game := find_game(request, game_id)).is_imported:
        raise Http404
    user, address = authenticated_user(request), rate_limits.client_ip(request)
    return redirect(services.go_over(game, user, address))


@require_POST
@member_required
def commentate(request: HttpRequest, member: User, game_id: str) -> HttpResponse:
    create = partial(services.create_for_game, member, find_game(request, game_id))
    return redirect(create_once(request, member, Study, create))
