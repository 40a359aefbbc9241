from functools import partial
from http import HTTPStatus

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Club, User
from accounts.repeats import create_once
from accounts.requests import post_data, require_form_methods
from clubs.access import class_view, teacher_view
from clubs.homework import services, tables
from clubs.homework.kinds import KINDS
from clubs.homework.models import Homework
from clubs.homework.progress import reports_on
from notifications.services import mark_read
from runtime.errors import Refusal
from runtime.posts import accepts
from runtime.spreadsheets import csv_response

PAGE_SIZE = 10

_accepts_homework = accepts(*(kind.form for kind in KINDS.values()))


@require_safe
@never_cache
@class_view
def homework_list(request: HttpRequest, user: User, club: Club) -> HttpResponse:
    is_teacher, pieces = club.is_led_by(user.pk), Homework.objects.of_class(club)
    paginator = Paginator(pieces if is_teacher else pieces.set_for(user), PAGE_SIZE)
    page = paginator.get_page(request.GET.get("page"))
    reports = reports_on(page, None if is_teacher else user)
    context = {"club": club, "page": page, "reports": reports, "is_teacher": is_teacher}
    if is_teacher:
        context["kinds"] = [kind for kind in KINDS.values() if kind.is_available]
        context["rows"] = tables.rows_of(club, reports) if reports else []
    return render(request, "homework/list.html", context)


@require_safe
@never_cache
@teacher_view
def spreadsheet(request: HttpRequest, user: User, club: Club) -> HttpResponse:
    reports = reports_on(Homework.objects.of_class(club).reverse())
    return csv_response(f"{club} {_('Homework')}", tables.spreadsheet(club, reports))


@require_form_methods
@teacher_view
@_accepts_homework
def new(request: HttpRequest, user: User, club: Club, kind: str) -> HttpResponse:
    if kind not in KINDS or not KINDS[kind].is_available:
        raise Http404
    return _form_page(request, user, Homework(club=club, kind=kind))


@require_form_methods
@teacher_view
@_accepts_homework
def edit(request: HttpRequest, user: User, club: Club, homework_id: str) -> HttpResponse:
    return _form_page(request, user, get_object_or_404(club.homework, pk=homework_id))


@require_POST
@teacher_view
def delete(request: HttpRequest, user: User, club: Club, homework_id: str) -> HttpResponse:
    get_object_or_404(club.homework, pk=homework_id).delete()
    messages.info(request, _("The homework was deleted."))
    return redirect("homework:list", club.pk)


@require_POST
@class_view
def start(request: HttpRequest, user: User, club: Club, homework_id: str) -> HttpResponse:
    pieces = Homework.objects.filter(club=club).open().set_for(user)
    homework = get_object_or_404(pieces, pk=homework_id)
    # They may have come from the class's page, and have seen it there.
    mark_read(user, homework.list_url)
    try:
        return redirect(services.next_url(homework, user))
    except Refusal as refusal:
        messages.warning(request, str(refusal))
        return redirect(homework.list_url)


def _form_page(request: HttpRequest, teacher: User, homework: Homework) -> HttpResponse:
    kind = KINDS[homework.kind]
    if (form := kind.form(post_data(request), homework)).is_valid():
        save = partial(services.save, form, teacher)
        try:
            saved = create_once(request, teacher, Homework, save) if form.is_new else save()
            return redirect(saved.list_url)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"club": homework.club, "homework": homework, "kind": kind, "form": form}
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "homework/form.html", context, status=status)
