from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.requests import user_required
from games.history.boards import board_context
from games.history.files import file_response
from kropki.sentences import Sentence
from kropki.tree_json import unpacked
from runtime.errors import InvalidInput, as_text
from studies.forms import EmptyBoardForm
from studies.models import Study


@require_safe
def index(request: HttpRequest, form: EmptyBoardForm | None = None) -> HttpResponse:
    own = Study.objects.visible_to(authenticated_user(request)).defer("tree").order_by("-saved_at")
    context = {"form": form or EmptyBoardForm(), "studies": own}
    status = HTTPStatus.BAD_REQUEST if form else HTTPStatus.OK
    return render(request, "studies/index.html", context, status=status)


@require_safe
def empty_board(request: HttpRequest) -> HttpResponse:
    form = EmptyBoardForm(request.GET)
    if not form.is_valid():
        return index(request, form)
    context = board_context(request, form.tree, form.query) | {"title": _("Study board")}
    return render(request, "studies/study.html", context)


@require_safe
def empty_board_file(request: HttpRequest, kind: str) -> HttpResponse:
    form = EmptyBoardForm(request.GET)
    if not form.is_valid():
        return as_text(InvalidInput(Sentence("%s", form.errors.as_text())))
    return file_response(request, form.tree, _("Study board"), kind)


@require_safe
@never_cache
def study(request: HttpRequest, study_id: str) -> HttpResponse:
    found = get_object_or_404(Study.objects.select_related("owner"), pk=study_id)
    context = board_context(request, unpacked(found.tree), numbered_line=found.numbered_line)
    context["board_data"]["can_change"] = True
    context |= {"study": found, "title": found.title}
    return render(request, "studies/study.html", context)


@require_safe
def study_file(request: HttpRequest, study_id: str, kind: str) -> HttpResponse:
    found = get_object_or_404(Study, pk=study_id)
    tree = unpacked(found.tree)
    tree.facts["GN"] = found.title
    return file_response(request, tree, found.title, kind, found.numbered_line)


@require_POST
@user_required
def delete(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    get_object_or_404(user.studies.only("pk"), pk=study_id).delete()
    messages.info(request, _("The study was deleted."))
    return redirect("studies:index")
