from http import HTTPStatus

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import authenticated_user_id
from accounts.models import User
from accounts.requests import as_user_or_new_guest, require_form_methods, user_required
from games.lobby import no_shows, pairing
from games.lobby.places import Place, places_of
from games.lobby.presets import DEFAULT_SETTING, PRESETS, presets_among
from games.models import Seek
from games.views.lobby import page_context
from kropki.sentences import Sentence, gettext_noop
from runtime import timestamps
from runtime.errors import Refusal
from runtime.posts import accepts

_SETTINGS_FIELD = forms.MultipleChoiceField(choices=[(name, name) for name in PRESETS])


@require_form_methods
@never_cache
@accepts(setting=_SETTINGS_FIELD)
def waiting(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with as_user_or_new_guest(request) as player:
            pairing.wait(player, _posted_settings(request), timestamps.now_ms())
        return redirect("games:pairing")
    seek = Seek.objects.filter(user=authenticated_user_id(request)).first()
    if not (seek and presets_among(seek.ratings)) or (seek.game and seek.game.ended_at):
        return redirect("games:lobby")
    if seek.game:
        return redirect(seek.game)
    page = page_context(request) | {
        "settings": ",".join(presets_among(seek.ratings)),
        "seconds_to_come": no_shows.TIME_TO_COME_MS // 1000,
    }
    return render(request, "lobby/waiting.html", page)


@require_POST
@accepts("setting")
def change_queues(request: HttpRequest, *, joins: bool) -> HttpResponse:
    [setting] = _posted_settings(request)
    with as_user_or_new_guest(request) as player:
        pairing.change_queues(player, setting, timestamps.now_ms(), joins=joins)
    return redirect("games:pairing")


def _posted_settings(request: HttpRequest) -> set[str]:
    settings = set(request.POST.getlist("setting"))
    if not settings or not settings <= PRESETS.keys():
        text = gettext_noop("Choose one of the settings in the lobby.")
        raise Refusal(Sentence(text), "bad-setting", HTTPStatus.BAD_REQUEST)
    return settings


@require_POST
def invite_by_correspondence(request: HttpRequest) -> HttpResponse:
    with as_user_or_new_guest(request) as player:
        awaited = places_of([player.pk]).get(player.pk, Place()).settings
        invitation = pairing.invite_by_correspondence(player, (*awaited, DEFAULT_SETTING)[0])
    return redirect(invitation)


@require_POST
@user_required
def stop_waiting(request: HttpRequest, user: User) -> HttpResponse:
    pairing.stop_waiting(user)
    # It leads to the game if one began meanwhile, and otherwise to the lobby.
    return redirect("games:pairing")
