from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import authenticated_user_id
from accounts.models import User
from accounts.requests import (
    as_user_or_new_guest,
    require_form_methods,
    user_required,
)
from games.lobby import pairing
from games.lobby.presets import PRESETS
from games.models import Seek
from kropki.sentences import Sentence, gettext_noop
from runtime import timestamps
from runtime.errors import Refusal


@require_form_methods
@never_cache
def waiting(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _start_waiting(request)
    seek = Seek.objects.filter(user=authenticated_user_id(request), setting__in=PRESETS).first()
    if seek is None or seek.game:
        return redirect(
            seek.game if seek and seek.game and not seek.game.ended_at else "games:lobby"
        )
    context = {"name": seek.setting, "setting": PRESETS[seek.setting]}
    return render(request, "lobby/waiting.html", context)


def _start_waiting(request: HttpRequest) -> HttpResponse:
    if (setting := request.POST.get("setting", "")) not in PRESETS:
        text = gettext_noop("Choose one of the settings in the lobby.")
        raise Refusal(Sentence(text), "bad-setting", HTTPStatus.BAD_REQUEST)
    with as_user_or_new_guest(request) as player:
        pairing.wait(player, setting, timestamps.now_ms())
    return redirect("games:pairing")


@require_POST
@user_required
def stop_waiting(request: HttpRequest, user: User) -> HttpResponse:
    pairing.stop_waiting(user)
    # It leads to the game if one began meanwhile, and otherwise to the lobby.
    return redirect("games:pairing")
