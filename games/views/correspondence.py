from typing import Annotated

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from pydantic import Field

from accounts import rate_limits
from accounts.models import User
from accounts.requests import json_post, member_required, user_required
from games.correspondence import overview, private_boards, vacations
from games.models import Game
from games.models.correspondence import MAX_NOTES_LENGTH
from games.play import state_cache
from games.play.choice import MoveText
from games.play.conditional_moves import MAX_MOVES_IN_LINE
from kropki import IllegalMove
from runtime import timestamps
from runtime.errors import Refusal, as_page
from runtime.json_input import Count, StrictModel
from runtime.posts import accepts

_TEMPLATE = "games/mine.html"
_Line = Annotated[list[MoveText], Field(max_length=2 * MAX_MOVES_IN_LINE)]


class VacationForm(forms.Form):
    days = forms.IntegerField(min_value=1, max_value=366)


class NotesChange(StrictModel):
    notes: str = Field(max_length=MAX_NOTES_LENGTH, pattern=r"^[^\x00]*$")
    previous: str = Field(max_length=MAX_NOTES_LENGTH)


class LinesChange(StrictModel):
    """With neither a line to add nor one to remove, it only asks for the lines."""

    position: Count = 0
    add: _Line | None = None
    remove: _Line | None = None


@require_safe
@never_cache
@user_required
def my_games(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, _TEMPLATE, _context(user))


@require_safe
@never_cache
@user_required
def next_game(request: HttpRequest, user: User) -> HttpResponse:
    game_id = overview.next_game_id(user, besides=request.GET.get("after", ""))
    return redirect("games:game", game_id) if game_id else redirect("games:mine")


@require_POST
@member_required
@accepts(VacationForm, "end")
def vacation(request: HttpRequest, member: User) -> HttpResponse:
    """Begins a vacation of `days`, or with `end` ends the current one."""
    form = VacationForm(request.POST)
    try:
        rate_limits.hit("vacations", str(member.pk))
        if "end" in request.POST:
            vacations.end(member, timestamps.now_ms())
        elif form.is_valid():
            vacations.begin(member, form.cleaned_data["days"], timestamps.now_ms())
        else:
            return render(request, _TEMPLATE, _context(member) | {"form": form}, status=400)
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _context(member))
    return redirect("games:mine")


@json_post(NotesChange)
def notes(request: HttpRequest, user: User, change: NotesChange, game_id: str) -> HttpResponse:
    rate_limits.hit("study_moves", rate_limits.client_ip(request))
    private_boards.save_notes(_own_game(user, game_id), user, change.notes, change.previous)
    return JsonResponse({})


@json_post(LinesChange)
def lines(request: HttpRequest, user: User, change: LinesChange, game_id: str) -> HttpResponse:
    rate_limits.hit("study_moves", rate_limits.client_ip(request))
    game = _own_game(user, game_id)
    try:
        if change.add is not None:
            found = private_boards.add_line(game, user, change.position, change.add)
        elif change.remove is not None:
            found = private_boards.remove_line(game, user, change.remove)
        else:
            found = private_boards.of(game, user).lines_at(state_cache.state_of(game).position_seq)
    except IllegalMove as error:
        raise Refusal.from_illegal_move(error) from None
    return JsonResponse({"lines": found})


def _own_game(user: User, game_id: str) -> Game:
    return get_object_or_404(Game, pk=game_id, seats__user=user, days__gt=0)


def _context(user: User) -> dict[str, object]:
    now = timestamps.now_ms()
    games = overview.running_games(user, now)
    return {
        "waiting": [each for each in games if each.is_my_turn],
        "others": [each for each in games if not each.is_my_turn],
        "running_on": [each.game for each in games if each.game.forbids_vacations],
        "vacation": vacations.current(user.pk, now),
        "vacation_days": vacations.days_left(user, now),
    }
