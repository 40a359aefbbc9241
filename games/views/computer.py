from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.requests import as_user_or_new_guest, form_methods
from games.fields import USUAL_SIZES
from games.forms import ComputerForm
from games.refusals import Refusal
from games.rules.policy import VariantClosed
from games.services import computer_games


@form_methods
def new_game(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, ComputerForm(initial=request.GET.dict()))
    form = ComputerForm(request.POST.dict())
    if not form.is_valid():
        return _page(request, form)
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
    except VariantClosed as refusal:
        return _page(request, form, refusal, HTTPStatus.FORBIDDEN)
    except Refusal as refusal:
        return _page(request, form, refusal, HTTPStatus.CONFLICT)
    return redirect(game)


def _page(
    request: HttpRequest, form: ComputerForm, refusal: object = None, status: int = HTTPStatus.OK
) -> HttpResponse:
    context = {"form": form, "refusal": refusal, "usual_sizes": USUAL_SIZES}
    return render(request, "invitations/computer.html", context, status=status)
