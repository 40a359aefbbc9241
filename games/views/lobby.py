from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.requests import user_required
from games import labels
from games.live import lobby_room
from games.lobby import arranging, showcase
from games.lobby.places import Place, places_of
from games.lobby.presets import PRESETS
from games.lobby.readers import Reader
from games.rules.permissions import may_invite
from games.views.lookup import find_game
from kropki.serial import Json
from runtime.computer.availability import has_computer
from runtime.posts import accepts


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    context = page_context(request) | {"levels": labels.LEVEL_SUMMARIES}
    return render(request, "lobby/page.html", context)


@require_safe
@never_cache
def watch(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/watch.html", page_context(request))


@require_POST
@user_required
@accepts("remove")
def feature(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    if not user.is_staff:
        raise PermissionDenied(_("Only staff can feature a game."))
    game = find_game(request, game_id)
    if "remove" in request.POST:
        showcase.unfeature(game)
        messages.info(request, _("This game is no longer featured."))
    else:
        showcase.feature(game)
        messages.info(request, _("This game is featured on the front page."))
    return redirect(game)


def context(request: HttpRequest) -> dict[str, object]:
    """Gives every page its reader's place in the queue, and whether the site has a computer."""

    def bar() -> str:
        if (user := authenticated_user(request)) is None:
            return ""
        place = places_of([user.pk], [user.pk] if user.is_pupil else []).get(user.pk, Place())
        return place.bar(request.path, get_language() or "")

    return {"place_in_queue": bar, "has_computer": has_computer()}


def page_context(request: HttpRequest) -> Json:
    """What one of the lobby's pages shows until its socket opens."""
    user = authenticated_user(request)
    reader = Reader(user.pk if user else None, request.LANGUAGE_CODE, request.path)
    view = lobby_room.lobby.view_for_page(reader, user.nick if user else None)
    allowed = [name for name, each in PRESETS.items() if may_invite(user, each.options.variant)]
    return {"lobby": arranging.with_boards(view), "open_presets": allowed}
