from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.requests import as_user_or_new_guest, require_form_methods
from games.fields import PRESET_SIZES
from games.forms import ComputerForm
from games.lobby import computer_games
from runtime.errors import Refusal, as_page

_TEMPLATE = "invitations/computer.html"


@require_form_methods
def new_game(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, _TEMPLATE, _context(ComputerForm(initial=request.GET.dict())))
    form = ComputerForm(request.POST.dict())
    if not form.is_valid():
        return render(request, _TEMPLATE, _context(form))
    try:
        with as_user_or_new_guest(request) as player:
            game = computer_games.start(
                player,
                form.options(),
                form.time_control(),
                colour=form.chosen_colour(),
                level=int(form.cleaned_data["level"]),
                is_private=form.cleaned_data["private"],
            )
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _context(form))
    return redirect(game)


def _context(form: ComputerForm) -> dict[str, Any]:
    return {"form": form, "preset_sizes": PRESET_SIZES}
