"""The pages that a pupil may open at all. Any other is refused, so a new page is safe by default.

A view that is named here must itself keep the pupil to their class's games, studies and people.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from accounts.authentication import authenticated_user
from accounts.models import Club
from accounts.pupils import NotForPupils
from runtime.errors import as_json, as_page, is_for_api
from runtime.posts import accepted_by

_WHOLE_APPS = {"learning", "notifications", "chat", "puzzles"}
_VIEWS = {
    "": "about health manifest offline script-catalog set-language",
    "accounts": "guest login logout preferences signup",
    "clubs": "club members",
    "games": (
        "cancel computer decline export file game history invitation invite invite-on-last-terms"
        " lines mine names next notes rematch"
    ),
    "players": (
        "avatar card download own-data privacy profile relationship"
        " report-game report-line report-player"
    ),
    "homework": "list start",
    "pupils": "card claim",
    "studies": (
        "attempt chapter correct delete delete-chapter edits export file go-over import index judge"
        " leads new new-chapter new-file position review save settings study suggest try-again"
    ),
    "tournaments": (
        "calendar games join pairing pause print-pairings print-sheets print-standings projector"
        " standings teams tournament"
    ),
}
_HOME = ("games:lobby", "clubs:list")


class PupilMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        user, match = authenticated_user(request), request.resolver_match
        # The API goes by tokens, which a pupil cannot have.
        if not (user and user.is_pupil and match) or is_for_api(request):
            return None
        app = match.app_name
        if app in _WHOLE_APPS or match.url_name in _VIEWS.get(app, "").split():
            return None
        if match.view_name in _HOME:
            club = Club.objects.of(user.pk).first()
            return redirect(club) if club else render(request, "clubs/closed.html")
        refusal = NotForPupils()
        return as_json(refusal) if accepted_by(view).is_json else as_page(request, refusal)
