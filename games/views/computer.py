from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.authentication import authenticated_user, authenticated_user_id
from accounts.repeats import create_once
from accounts.requests import as_user_or_new_guest, require_form_methods
from games import labels
from games.computer import fair_play
from games.forms import ComputerForm
from games.lobby import last_terms
from games.models import Game
from games.rules.permissions import VariantNotAllowedWithComputer
from games.views.terms import (
    form_context,
    initial_terms,
    requested_starting_position,
    variants_context,
)
from runtime.computer.availability import check_has_computer, has_computer
from runtime.errors import Refusal, as_page
from runtime.posts import accepts

_TEMPLATE = "invitations/computer.html"
_FORM_NAME = "computer"


def context(request: HttpRequest) -> dict[str, object]:
    return {"has_computer": has_computer()}


@require_form_methods
@accepts(ComputerForm)
def new_game(request: HttpRequest) -> HttpResponse:
    check_has_computer()
    starting_position = requested_starting_position(request)
    if request.method != "POST":
        form = ComputerForm(
            None, starting_position, initial=initial_terms(request, _FORM_NAME, starting_position)
        )
        return render(request, _TEMPLATE, _context(request, form))
    form = ComputerForm(request.POST.dict(), starting_position)
    if not form.is_valid():
        return render(request, _TEMPLATE, _context(request, form))
    try:
        if starting_position:
            # The computer's first move would be advice.
            fair_play.check_not_seated(authenticated_user_id(request))
            fair_play.check_position(
                authenticated_user_id(request), starting_position.opening.board
            )
        with as_user_or_new_guest(request) as player:
            game = create_once(request, player, Game, lambda: form.save(player))
            last_terms.remember(player, _FORM_NAME, form.worth_remembering())
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _context(request, form))
    return redirect(game)


def _context(request: HttpRequest, form: ComputerForm) -> dict[str, Any]:
    variants = variants_context(form, authenticated_user(request), VariantNotAllowedWithComputer())
    return form_context(form) | variants | {"levels": labels.LEVEL_SUMMARIES}
