from functools import partial
from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.pupils import player_named
from accounts.repeats import create_once
from accounts.requests import post_data, require_form_methods, user_required
from chat.reading import line_to_report
from games.models import Game
from games.play.presence import TABLE_KIND
from games.views.lookup import find_game
from kropki.sentences import Sentence, gettext_noop
from players.forms import ReportForm
from players.models import Report
from players.services import moderation
from players.services.moderation import Subject
from realtime.rooms import split_key
from runtime.errors import Refusal
from runtime.posts import accepts


@require_form_methods
@user_required
@accepts(ReportForm)
def player(request: HttpRequest, user: User, nick: str) -> HttpResponse:
    return _report(request, user, Subject(get_object_or_404(player_named(nick, user))))


@require_form_methods
@user_required
@accepts(ReportForm)
def game(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    found = find_game(request, game_id)
    colour = found.colour_of(user.pk)
    importer = found.imported.importer if found.is_imported else None
    accused = found.sides.of(colour.opponent).user if colour else importer
    return _report(request, user, Subject(accused, found))


@require_form_methods
@user_required
@accepts(ReportForm)
def line(request: HttpRequest, user: User, key: str, line_id: int) -> HttpResponse:
    if (found := line_to_report(key, line_id, user.pk)) is None:
        raise Http404
    kind, room_id = split_key(key)
    table = Game.objects.get(pk=room_id) if kind == TABLE_KIND else None
    return _report(request, user, Subject(found.author, table, found))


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
