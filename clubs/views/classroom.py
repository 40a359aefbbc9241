"""A teacher's pages and buttons for a lesson."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Club, User
from accounts.requests import post_data, require_form_methods
from clubs.access import teacher_view
from clubs.classroom import boards, calls, games
from clubs.forms import PairingForm
from clubs.pupils.names import real_names
from games import remembered_terms
from games.lobby.arranging import with_boards
from games.views.terms import form_context
from runtime.errors import Refusal, as_page
from runtime.posts import accepts

_TEMPLATE = "clubs/pair.html"


@require_safe
@never_cache
@teacher_view
def all_boards(request: HttpRequest, teacher: User, club: Club) -> HttpResponse:
    parts = with_boards(boards.parts_of(club))
    return render(request, "clubs/boards.html", {"club": club, "parts": parts})


@require_form_methods
@never_cache
@teacher_view
@accepts(PairingForm)
def pair(request: HttpRequest, teacher: User, club: Club) -> HttpResponse:
    """A post with no field pairs whoever is online, on the teacher's last terms."""
    terms = remembered_terms.last_terms(teacher, PairingForm.name)
    form = PairingForm(club, terms, post_data(request))
    if not form.is_valid():
        return render(request, _TEMPLATE, _context(form, teacher, club))
    try:
        left_out = games.pair(club.pk, teacher, form)
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _context(form, teacher, club))
    remembered_terms.remember(teacher, form.name, form)
    if left_out:
        nicks = ", ".join(pupil.nick for pupil in left_out)
        messages.info(request, _("Left without an opponent: %(nicks)s.") % {"nicks": nicks})
    return redirect("clubs:boards", club.pk)


@require_POST
@teacher_view
def abort_games(request: HttpRequest, teacher: User, club: Club) -> HttpResponse:
    games.abort_games(club.pk, teacher)
    return redirect("clubs:boards", club.pk)


@require_POST
@teacher_view
@accepts("study", "end")
def call(request: HttpRequest, teacher: User, club: Club) -> HttpResponse:
    """Calls the class to a `study`, or with `end` stops calling it."""
    if "end" in request.POST:
        calls.end_call(club.pk, teacher)
        return redirect(club)
    study_id = request.POST.get("study", "")
    return redirect(calls.call(club.pk, teacher, study_id if study_id.isalnum() else ""))


def _context(form: PairingForm, teacher: User, club: Club) -> dict[str, object]:
    free = dict(games.free_pupils(club).values_list("pk", "last_visit__is_online"))
    ticked = form.data.get("pupils") or [str(pk) for pk, is_online in free.items() if is_online]
    pupils = [(pk, name, pk in free, str(pk) in ticked) for pk, name in real_names(club).items()]
    return form_context(form, teacher) | {"club": club, "pupils": pupils, "is_class_pairing": True}
