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

from accounts.models import User
from accounts.repeats import create_once
from accounts.requests import member_required, post_data, require_form_methods, user_required
from runtime.errors import Refusal
from runtime.posts import accepts
from studies import lookup, members, services
from studies.forms import MemberForm, StudyForm
from studies.models import Study


@require_form_methods
@user_required
@accepts(StudyForm)
def settings(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = get_object_or_404(user.studies, pk=study_id)
    form = StudyForm(post_data(request), initial=vars(study))
    if form.is_valid() and succeeds(form, partial(services.describe, study, **form.cleaned_data)):
        return redirect(study)
    return _form_page(request, "studies/settings.html", study=study, form=form)


@require_form_methods
@user_required
@accepts(MemberForm)
def member_list(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = get_object_or_404(user.studies, pk=study_id)
    if (form := MemberForm(post_data(request))).is_valid():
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
    services.delete(get_object_or_404(user.studies.only("pk", "owner"), pk=study_id))
    messages.info(request, _("The study was deleted."))
    return redirect("studies:index")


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
