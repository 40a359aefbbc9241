from collections import Counter
from functools import partial
from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.requests import create_guest_for, require_form_methods, user_required
from accounts.services import identity
from games.history import imports
from games.history.imports import Outcome
from kropki.serial import Json
from kropki.sgf.digest import Digest, Reading, read_upload
from kropki.sgf.record import MOST_BYTES
from runtime import process_pool

SECONDS_TO_READ = 120

_readers = process_pool.ProcessPool(2)


@require_form_methods
def import_games(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    files: list[tuple[str, bytes | str]] = [
        (file.name or "", file.read(MOST_BYTES + 1)) for file in request.FILES.getlist("file")
    ]
    if request.POST.get("text", "").strip():
        files.append((_("Pasted text"), request.POST["text"]))
    if not files:
        return _page(request, HTTPStatus.BAD_REQUEST, refusal=_("Choose a file, or paste a game."))
    try:
        rate_limits.hit("imports", rate_limits.client_ip(request))
        readings = _readers.run(partial(read_upload, files), seconds=SECONDS_TO_READ).result()
        outcomes = list(imports.store_all(readings, _importer(request, readings)))
    except rate_limits.RateLimitExceeded as refusal:
        return _page(request, HTTPStatus.TOO_MANY_REQUESTS, refusal=refusal)
    except process_pool.ProcessFailed:
        why = _("That could not be read in %d s. Import fewer games at once.") % SECONDS_TO_READ
        return _page(request, HTTPStatus.BAD_REQUEST, refusal=why)
    return _report(request, outcomes)


def _importer(request: HttpRequest, readings: list[Reading]) -> User | None:
    """A visitor who brings a good game becomes a guest, so that the game has an owner."""
    if not authenticated_user(request) and any(isinstance(each.game, Digest) for each in readings):
        identity.log_in(request, create_guest_for(request, ""))
    return authenticated_user(request)


def _report(request: HttpRequest, outcomes: list[Outcome]) -> HttpResponse:
    games_in = Counter(outcome.reading.file for outcome in outcomes)
    rows = [_row(outcome, games_in[outcome.reading.file]) for outcome in outcomes]
    if len(outcomes) == 1 and outcomes[0].game:
        for note in rows[0]["notes"]:
            messages.info(request, note)
        return redirect(outcomes[0].game)
    stored = [outcome for outcome in outcomes if outcome.game]
    new = sum(outcome.is_new for outcome in stored)
    counts = {"new": new, "known": len(stored) - new, "refused": len(outcomes) - len(stored)}
    rows.sort(key=lambda row: row["game"] is not None)
    status = HTTPStatus.OK if stored else HTTPStatus.BAD_REQUEST
    return _page(request, status, rows=rows, counts=counts)


def _row(outcome: Outcome, games_in_file: int) -> Json:
    file, number, read = outcome.reading
    place = _("%(file)s, game %(number)d") % {"file": file, "number": number}
    row: Json = {"place": place if games_in_file > 1 else file, "game": outcome.game}
    if not isinstance(read, Digest):
        return row | {"notes": [read.say(_)]}
    notes = [sentence.say(_) for sentence in read.assumed]
    if not outcome.is_new:
        notes.append(_("You had already imported this game."))
    return row | {"title": " – ".join(name or "?" for name in read.players), "notes": notes}


def _page(request: HttpRequest, status: int = HTTPStatus.OK, **context: object) -> HttpResponse:
    context |= {"text": request.POST.get("text", ""), "most_bytes": str(MOST_BYTES)}
    return render(request, "games/import.html", context, status=status)


@require_POST
@user_required
def delete(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    if not imports.delete(game_id, user):
        raise Http404
    messages.info(request, _("The game was deleted."))
    return redirect(reverse("games:history", query={"source": "imported"}))
