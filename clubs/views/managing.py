"""What a club's leaders post, and their page."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import Form, model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import CurrentPasswordForm
from accounts.models import Club, User
from accounts.models.club import Role
from accounts.repeats import create_once
from accounts.requests import post_data, require_form_methods
from chat.models import Line
from clubs import forms
from clubs.access import leader_view
from clubs.models import Announcement
from clubs.services import closing, leading, members
from clubs.views import pages
from runtime.errors import BadFields, Refusal, as_page
from runtime.posts import accepts
from runtime.qr_codes import qr_code

MAX_LINES_SHOWN = 50
_TEMPLATE = "clubs/manage.html"
# Each service takes the club's id, the leader, and its form's fields by name.
_ACTIONS: dict[str, tuple[type[Form], Callable[..., None]]] = {
    "admit": (forms.MemberForm, members.admit),
    "dismiss": (forms.MemberForm, members.dismiss),
    "remove": (forms.MemberForm, members.remove),
    "promote": (forms.MemberForm, members.promote),
    "demote": (forms.MemberForm, members.demote),
    "teacher": (forms.TeacherForm, members.invite_teacher),
    "line": (forms.LineForm, leading.remove_line),
    "announcement": (forms.AnnouncementIdForm, leading.delete_announcement),
}
_BACK_TO = {"announcement": "clubs:club"}


@require_form_methods
@never_cache
@leader_view
@accepts("action", forms.ClubForm, forms.ClassForm, *(form for form, _service in _ACTIONS.values()))
def manage(request: HttpRequest, leader: User, club: Club) -> HttpResponse:
    """A post names its `action`."""
    if request.method != "POST":
        return render(request, _TEMPLATE, _context(request, club))
    name, actions = (
        request.POST.get("action", ""),
        _ACTIONS | {"edit": (_form_of(club), leading.edit)},
    )
    if name not in actions:
        raise BadFields({"action": [_("There is no such action.")]})
    form_class, service = actions[name]
    form = form_class(request.POST)
    if not form.is_valid():
        return render(
            request, _TEMPLATE, _context(request, club) | {f"{name}_form": form}, status=400
        )
    try:
        service(club.pk, leader, **form.cleaned_data)
    except Refusal as refusal:
        return as_page(
            request, refusal, _TEMPLATE, _context(request, club) | {f"{name}_form": form}
        )
    messages.info(request, _("Saved."))
    is_leader = club.is_led_by(leader.pk)
    return redirect(_BACK_TO.get(name, "clubs:manage") if is_leader else "clubs:club", club.pk)


@require_POST
@leader_view
@accepts(forms.AnnouncementForm)
def announce(request: HttpRequest, leader: User, club: Club) -> HttpResponse:
    form = forms.AnnouncementForm(request.POST)
    context = partial(pages.club_context, request, club)
    if not form.is_valid():
        return render(request, pages.TEMPLATE, context() | {"announcement_form": form}, status=400)
    try:
        create = partial(leading.announce, club.pk, leader, form.cleaned_data["text"])
        create_once(request, leader, Announcement, create)
    except Refusal as refusal:
        return as_page(request, refusal, pages.TEMPLATE, context() | {"announcement_form": form})
    return redirect(club)


@require_form_methods
@leader_view
@accepts(CurrentPasswordForm)
def delete(request: HttpRequest, leader: User, club: Club) -> HttpResponse:
    form = CurrentPasswordForm(leader, post_data(request))
    if not form.is_valid():
        context = {"club": club, "form": form, "pupils": club.pupils.count()}
        return render(request, "clubs/delete.html", context)
    closing.delete(club.pk, leader)
    messages.info(request, _("%(club)s has been deleted.") % {"club": club})
    return redirect("clubs:list")


def _form_of(club: Club) -> type[Form]:
    return forms.ClassForm if club.is_class else forms.ClubForm


def _context(request: HttpRequest, club: Club) -> dict[str, Any]:
    query = f"?{urlencode({'code': club.entry_code})}" if club.entry_code else ""
    link = request.build_absolute_uri(club.get_absolute_url() + query)
    others = list(club.memberships.exclude(role=Role.MEMBER).select_related("user").order_by("pk"))
    lines = Line.objects.filter(chat=club.room, is_removed=False).select_related("author")
    return {
        "club": club,
        "link": link,
        "qr_code": partial(qr_code, link),
        "people": {role.value: [it.user for it in others if it.role == role] for role in Role},
        "lines": lines.order_by("-pk")[:MAX_LINES_SHOWN],
        "edit_form": _form_of(club)(initial=model_to_dict(club)),
        "teacher_form": forms.TeacherForm(),
    }
