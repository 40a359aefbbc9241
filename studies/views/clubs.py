"""The page on which a leader gives their club a study."""

from functools import partial
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import Club, User
from accounts.repeats import create_once
from accounts.requests import post_data, require_form_methods, user_required
from runtime.errors import Refusal
from runtime.posts import accepts
from studies import club_studies, services
from studies.forms import ClubStudyForm, TitledBoardForm
from studies.models import Study
from studies.refusals import StudyRefusal
from studies.rows import Content


@require_form_methods
@user_required
@accepts(TitledBoardForm, ClubStudyForm)
def add(request: HttpRequest, user: User, club_id: str) -> HttpResponse:
    club = get_object_or_404(Club.objects.accessible_to(user), pk=club_id)
    if not club.is_led_by(user.pk):
        raise StudyRefusal("not-a-leader")
    is_chosen = "study" in request.POST
    board = TitledBoardForm(None if is_chosen else post_data(request))
    choice = ClubStudyForm(request.POST if is_chosen else None, user=user, club=club)
    form = choice if is_chosen else board
    try:
        if choice.is_valid():
            return redirect(_add_chosen(request, user, club, choice.cleaned_data["study"]))
        if board.is_valid():
            title, content = board.cleaned_data["title"], Content.of(board.tree)
            create = partial(services.create, user, title, content, club=club)
            return redirect(create_once(request, user, Study, create))
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    context = {"club": club, "form": board, "choice": choice}
    return render(request, "studies/add_to_club.html", context, status=status)


def _add_chosen(request: HttpRequest, user: User, club: Club, study: Study) -> Study:
    if not club.is_class:
        club_studies.put_in(study, user, club)
        return study
    made = create_once(request, user, Study, partial(services.copy, study, user, club))
    messages.info(request, _("This is the class's own copy."))
    return made
