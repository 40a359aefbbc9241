"""The forms of a study as a whole: its settings and members, copying it, and ending it."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Club, User
from accounts.pupils import NotForPupils
from accounts.repeats import create_once
from accounts.requests import member_required, post_data, require_form_methods, user_required
from runtime.errors import Refusal
from runtime.posts import accepts
from studies import club_studies, lookup, members, services
from studies.forms import MemberForm, PrivateStudyForm, StudyForm
from studies.models import Study


@require_form_methods
@user_required
@accepts(StudyForm)
def settings(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = get_object_or_404(Study.objects.managed_by(user), pk=study_id)
    form_class = PrivateStudyForm if study.classroom_id or user.is_pupil else StudyForm
    form = form_class(post_data(request), initial=vars(study))
    if form.is_valid() and succeeds(form, partial(services.describe, study, **form.cleaned_data)):
        return redirect(study)
    return _form_page(request, "studies/settings.html", study=study, form=form)


@require_form_methods
@user_required
@accepts(MemberForm)
def member_list(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    if user.is_pupil:
        raise NotForPupils
    study = get_object_or_404(user.studies, pk=study_id)
    if (form := MemberForm(post_data(request), user=user)).is_valid():
        member, role = form.cleaned_data["nick"], form.cleaned_data["role"]
        if succeeds(form, partial(members.set_role, study, user, member, role)):
            return redirect("studies:members", study.pk)
    listed = study.members.select_related("user").order_by("user__nick_key")
    return _form_page(request, "studies/members.html", study=study, form=form, members=listed)


@require_POST
@user_required
@accepts("nick")
def remove_member(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = get_object_or_404(user.studies, pk=study_id)
    for member in User.objects.with_nick(request.POST.get("nick", "")):
        members.remove(study, member)
    return redirect("studies:members", study.pk)


@require_POST
@user_required
def leave(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    members.remove(lookup.study_for(study_id, user.pk), user)
    return redirect("studies:index")


@require_POST
@member_required
def copy(request: HttpRequest, member: User, study_id: str) -> HttpResponse:
    source = lookup.study_for(study_id, member.pk)
    made = create_once(request, member, Study, partial(services.copy, source, member))
    messages.info(request, _("This is your own copy."))
    return redirect(made)


@require_POST
@user_required
@accepts(is_barred=forms.BooleanField(required=False))
def bar(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    if not user.is_staff:
        raise Http404
    study = lookup.study_for(study_id, user.pk)
    services.set_barred(study, is_barred=request.POST.get("is_barred") in ("on", "true", "1"))
    return redirect(study)


@require_POST
@user_required
def delete(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = get_object_or_404(Study.objects.managed_by(user).without_long_columns(), pk=study_id)
    services.delete(study)
    messages.info(request, _("The study was deleted."))
    return redirect(study.club if study.club and study.classroom_id else "studies:index")


@require_POST
@user_required
def take_out(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = lookup.study_for(study_id, user.pk)
    if study.classroom_id:
        raise Http404
    club = Club.objects.accessible_to(user).filter(pk=study.club_id or "").first()
    club_studies.take_out(study, user)
    messages.info(request, _("The study is no longer the club's. Its owner keeps it."))
    return redirect(club or study)


def succeeds(form: forms.Form, action: Callable[[], object]) -> bool:
    """A refusal becomes the form's error, so that what was typed is kept."""
    try:
        action()
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    return not form.errors


def _form_page(request: HttpRequest, template: str, **context: object) -> HttpResponse:
    status = HTTPStatus.BAD_REQUEST if request.method == "POST" else HTTPStatus.OK
    return render(request, template, context, status=status)
