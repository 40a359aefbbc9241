from functools import partial
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.pupils import NotForPupils
from accounts.repeats import create_once
from accounts.requests import member_required, require_form_methods, user_required
from runtime.posts import accepts
from studies import library, services
from studies.forms import EmptyBoardForm, LibraryForm, TitledBoardForm
from studies.models import Study
from studies.rows import Content

_NEWEST_LISTED = 5


@require_form_methods
@accepts(TitledBoardForm)
def index(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return index_page(request)
    return (user_required if _is_pupil(request) else member_required)(_create)(request)


def index_page(request: HttpRequest, refused: EmptyBoardForm | None = None) -> HttpResponse:
    user = authenticated_user(request)
    context = {
        "form": refused or TitledBoardForm(),
        "is_member": user is not None and not user.is_guest,
        "studies": library.studies_of(user) if user else [],
    }
    if user and user.classroom:
        context["of_class"] = Study.objects.of_club(user.classroom).accessible_to(user.pk)
    else:
        context["listed"] = library.page().studies[:_NEWEST_LISTED]
    status = HTTPStatus.BAD_REQUEST if refused else HTTPStatus.OK
    return render(request, "studies/index.html", context, status=status)


def _create(request: HttpRequest, member: User) -> HttpResponse:
    if not (form := TitledBoardForm(request.POST)).is_valid():
        return index_page(request, form)
    create = partial(services.create, member, form.cleaned_data["title"], Content.of(form.tree))
    return redirect(create_once(request, member, Study, create))


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    if _is_pupil(request):
        raise NotForPupils
    if not (form := LibraryForm(request.GET)).is_valid():
        context = {"form": form}
        return render(request, "studies/library.html", context, status=HTTPStatus.BAD_REQUEST)
    page = library.page(form.cleaned_data["q"], form.cleaned_data["after"])
    return render(request, "studies/library.html", {"form": form, "page": page})


def _is_pupil(request: HttpRequest) -> bool:
    user = authenticated_user(request)
    return user is not None and user.is_pupil
