from collections import Counter
from http import HTTPStatus

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.requests import create_guest_for, require_form_methods, user_required
from accounts.services import identity
from games.history import imports, uploads
from games.history.imports import Outcome
from games.models import Import
from kropki.serial import Json
from kropki.sgf.digest import Digest
from runtime.bulkhead import Overloaded
from runtime.downloads import filename_headers
from runtime.errors import InvalidInput, Refusal, as_page
from runtime.posts import accepts

_TEMPLATE = "games/import.html"
_HAS_ORIGINAL = Q(original__isnull=False)


@require_form_methods
@uploads.accepts_form
def import_games(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, _TEMPLATE, uploads.form_context(request))
    try:
        readings = uploads.read_form(request)
        has_game = any(isinstance(reading.game, Digest) for reading in readings)
        if has_game and not authenticated_user(request):
            # A visitor becomes a guest, to own the import.
            identity.log_in(request, create_guest_for(request, ""))
    except (InvalidInput, Overloaded, rate_limits.RateLimitExceeded) as refusal:
        return as_page(request, refusal, _TEMPLATE, uploads.form_context(request))
    return _report_response(request, list(imports.store_all(readings, authenticated_user(request))))


def _report_response(request: HttpRequest, outcomes: list[Outcome]) -> HttpResponse:
    games_in = Counter(outcome.reading.file for outcome in outcomes)
    rows = [_report_row(outcome, games_in[outcome.reading.file]) for outcome in outcomes]
    if len(outcomes) == 1 and outcomes[0].game:
        for note in rows[0]["notes"]:
            messages.info(request, note)
        return redirect(outcomes[0].game)
    stored = [outcome for outcome in outcomes if outcome.game]
    new = sum(outcome.is_new for outcome in stored)
    counts = {"new": new, "known": len(stored) - new, "refused": len(outcomes) - len(stored)}
    rows.sort(key=lambda row: row["game"] is not None)
    status = HTTPStatus.OK if stored else HTTPStatus.BAD_REQUEST
    context = uploads.form_context(request) | {"rows": rows, "counts": counts}
    return render(request, _TEMPLATE, context, status=status)


def _report_row(outcome: Outcome, games_in_file: int) -> Json:
    file, number, read = outcome.reading
    place = _("%(file)s, game %(number)d") % {"file": file, "number": number}
    row: Json = {"place": place if games_in_file > 1 else file, "game": outcome.game}
    notes = [note.render(_) for note in outcome.notes]
    if not isinstance(read, Digest):
        return row | {"notes": notes}
    if not outcome.is_new:
        notes.insert(0, _("You had already imported this game."))
    return row | {"title": " – ".join(name or "?" for name in read.players), "notes": notes}


@require_safe
@never_cache
@user_required
def original(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    kept = _managed_import(user, game_id, _HAS_ORIGINAL)
    headers = filename_headers(f"{kept.game.title} {kept.recorded_date} original", kept.suffix)
    return HttpResponse(kept.data, "application/octet-stream", headers=headers)


@require_POST
@accepts("encoding")
@user_required
def reread(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    """Reads an import's own bytes again, in the encoding that is named."""
    kept = _managed_import(user, game_id, _HAS_ORIGINAL)
    try:
        uploads.reread(kept, request.POST.get("encoding", ""), rate_limits.client_ip(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.info(request, _("The file was read again."))
    return redirect(kept.game)


def _managed_import(user: User, game_id: str, *conditions: Q) -> Import:
    stored = get_object_or_404(Import.objects.select_related("game"), *conditions, pk=game_id)
    if not stored.is_managed_by(user):
        raise Http404
    return stored


@require_POST
@user_required
def delete(request: HttpRequest, user: User, game_id: str) -> HttpResponse:
    _managed_import(user, game_id).game.delete()
    messages.info(request, _("The game was deleted."))
    return redirect(reverse("games:history", query={"source": "imported"}))
