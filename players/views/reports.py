from functools import partial
from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.repeats import create_once
from accounts.requests import post_data, require_form_methods, user_required
from chat.models import Line
from chat.reading import can_see
from games.models import Game
from kropki.sentences import Sentence, gettext_noop
from players.forms import ReportForm
from players.models import Report
from players.services import moderation
from players.services.moderation import Subject
from runtime.errors import Refusal
from runtime.posts import accepts
from tournaments.live import room_for


@require_form_methods
@user_required
@accepts(ReportForm)
def player(request: HttpRequest, user: User, nick: str) -> HttpResponse:
    return _report(request, user, Subject(get_object_or_404(User.objects.with_nick(nick))))


@require_form_methods
@user_required
@accepts(ReportForm)
def game(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    found = get_object_or_404(Game, pk=game_id)
    colour = found.colour_of(user.pk)
    importer = found.imported.importer if found.is_imported else None
    accused = found.sides.of(colour.opponent).user if colour else importer
    return _report(request, user, Subject(accused, found))


@require_form_methods
@user_required
@accepts(ReportForm)
def line(
    request: HttpRequest, user: User, line_id: int, game_id: str | None = None
) -> HttpResponse:
    # Lines are numbered in order, so only the game's address proves that its chat is no secret.
    found = get_object_or_404(Line, pk=line_id, game=game_id, room="")
    if not can_see(found, user.pk):
        raise Http404
    return _report(request, user, Subject(found.author, found.game, found))


@require_form_methods
@user_required
@accepts(ReportForm)
def tournament_line(
    request: HttpRequest,
    user: User,
    tournament_id: str,
    line_id: int,
    pairing_id: int | None = None,
) -> HttpResponse:
    room = room_for(user.pk, tournament_id, pairing_id) or "none"
    found = get_object_or_404(Line, pk=line_id, room=room, is_removed=False)
    return _report(request, user, Subject(found.author, None, found))


def _report(request: HttpRequest, reporter: User, subject: Subject) -> HttpResponse:
    if subject.accused == reporter:
        text = gettext_noop("You cannot report yourself.")
        raise Refusal(Sentence(text), "own-report", HTTPStatus.FORBIDDEN)
    form = ReportForm(post_data(request))
    if not form.is_valid():
        return render(request, "players/report.html", {"form": form, "subject": subject})
    report = partial(moderation.report, reporter, subject, **form.cleaned_data)
    create_once(request, reporter, Report, report)
    messages.info(request, _("Thank you. A moderator will look at it."))
    return redirect(subject.game or "/")
