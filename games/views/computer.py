from django.http import HttpRequest, HttpResponse

from accounts.requests import require_form_methods
from games.forms import ComputerForm
from games.views.terms import terms_page
from runtime.computer.availability import check_has_computer, has_computer
from runtime.posts import accepts


def context(request: HttpRequest) -> dict[str, object]:
    return {"has_computer": has_computer()}


@require_form_methods
@accepts(ComputerForm)
def new_game(request: HttpRequest) -> HttpResponse:
    check_has_computer()
    return terms_page(request, ComputerForm)
