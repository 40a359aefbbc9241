"""Where a leader answers a challenge, and picks the players of a club or a class."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import rate_limits
from accounts.models import Club, User
from accounts.pupils import real_names_for
from accounts.requests import member_required, require_form_methods
from runtime.errors import Refusal, as_page
from runtime.posts import MAX_SHORT_LENGTH, accepts
from tournaments import teams
from tournaments.forms.teams import AnswerForm, LineupForm
from tournaments.models import Entry, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import challenges, entries, lineups
from tournaments.views.pages import find, valid_values

MAX_OFFERED = 500
"""Of one club's members. Any other can still sign up."""
_CHALLENGE, _LINEUP = "tournaments/challenge.html", "tournaments/lineup.html"


@require_form_methods
@never_cache
@member_required
@accepts(AnswerForm)
def challenge(request: HttpRequest, member: User, tournament_id: str) -> HttpResponse:
    """The `key` of its query opens this one page, even of a closed match, until it is accepted."""
    key = request.GET.get("key", "")
    match = Tournament.objects.filter(pk=tournament_id, is_taken_down=False).first()
    if not (match and challenges.is_link_to(match, key)):
        match = find(request, tournament_id)
    if request.method != "POST" and not (match.is_challenge and match.state == State.OPEN):
        return redirect(match)
    context = {
        "tournament": match,
        "challenger": teams.names_of_sides(match)[0],
        "clubs": challenges.clubs_to_answer_for(match, member, key).order_by("name"),
    }
    if request.method != "POST":
        return render(request, _CHALLENGE, context)
    values = valid_values(AnswerForm(request.POST))
    try:
        if values["answer"] == "decline":
            challenges.decline(match.pk, member, timezone.now())
            return redirect(match)
        challenges.accept(match.pk, member, values["club"], key)
    except Refusal as refusal:
        return as_page(request, refusal, _CHALLENGE, context)
    return redirect("tournaments:lineup", match.pk)


@require_form_methods
@never_cache
@member_required
@accepts(LineupForm)
def lineup(request: HttpRequest, member: User, tournament_id: str) -> HttpResponse:
    """A post names its `action`, and its `club` unless the sender leads only one that fits."""
    found = find(request, tournament_id)
    if not (clubs := lineups.clubs_of(found, member)):
        raise TournamentRefusal("not-leader")
    if request.method != "POST":
        return render(request, _LINEUP, _lineup_context(request, found, member, clubs))
    values = valid_values(LineupForm(request.POST))
    try:
        chosen = [club for club in clubs if values["club"] in ("", club.pk)]
        if len(chosen) != 1:
            raise TournamentRefusal("choose-club")
        _change_lineup(request, found, member, chosen[0], values)
    except Refusal as refusal:
        return as_page(request, refusal, _LINEUP, _lineup_context(request, found, member, clubs))
    return redirect(request.get_full_path())


def _change_lineup(
    request: HttpRequest, found: Tournament, leader: User, club: Club, values: dict[str, Any]
) -> None:
    match values["action"], values["entries"], values["board"]:
        case "withdraw", [_first, *_rest] as entry_ids, _board:
            lineups.withdraw(found.pk, leader, club, entry_ids, timezone.now())
        case "move", [entry_id], int(board):
            lineups.move(found.pk, leader, club, entry_id, board)
        case "rating", _ids, _board:
            lineups.order_by_rating(found.pk, leader, club)
        case action, _ids, _board if action == "all" or (action == "enter" and values["players"]):
            everyone = lineups.candidates(found, club).values_list("pk", flat=True)
            user_ids = list(everyone[:MAX_OFFERED]) if action == "all" else values["players"]
            entries.limit_guesses(found, values["code"], rate_limits.client_ip(request))
            if out := lineups.enter(found.pk, leader, club, user_ids, values["code"]):
                text = _("Not entered, for their rating or since they were removed: %(nicks)s.")
                messages.warning(request, text % {"nicks": ", ".join(map(str, out))})
        case _:
            raise TournamentRefusal("nobody-chosen")


def _lineup_context(
    request: HttpRequest, found: Tournament, leader: User, clubs: list[Club]
) -> dict[str, Any]:
    is_organiser = found.is_organised_by(leader)
    real_names = real_names_for(leader, User.objects.filter(classroom__in=clubs))
    return {
        "tournament": found,
        "real_names": real_names,
        "squads": [_squad(found, club, real_names) for club in clubs],
        "takes_entries": found.takes_entries or (is_organiser and found.takes_names),
        "needs_code": found.entry_code and not is_organiser,
        "code": (request.POST.get("code") or request.GET.get("code", ""))[:MAX_SHORT_LENGTH],
        "has_boards": found.is_team_match and found.state == State.OPEN,
    }


def _squad(found: Tournament, club: Club, real_names: dict[int, str]) -> dict[str, Any]:
    entered = lineups.entered(found, club)
    in_order = list(entered.exclude(status__in=Entry.GONE).order_by("seed", "user__nick_key"))
    if found.is_team_match and found.state == State.OPEN:
        team = teams.planned(found)[found.sides.index(club)]
        in_order = team + [entry for entry in in_order if entry not in team]
    is_own = Q(blue__in=in_order) | Q(red__in=in_order)
    in_play = found.pairings.filter(is_own, result="").values_list("game", "blue", "red")
    games = {pk: game_id for game_id, *players in in_play for pk in players if game_id}
    in_alphabet = {user_id: rank for rank, user_id in enumerate(real_names)}
    taken = [entry.user_id for entry in in_order if entry.user_id]
    others = lineups.candidates(found, club).exclude(pk__in=taken).order_by("nick_key")
    return {
        "club": club,
        "entered": [(entry, games.get(entry.pk)) for entry in in_order],
        "gone": entered.filter(status__in=Entry.GONE).order_by("seed"),
        "others": sorted(others[:MAX_OFFERED], key=lambda user: in_alphabet.get(user.pk, 0)),
    }
