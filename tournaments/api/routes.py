from collections.abc import Iterable, Mapping
from typing import Annotated

from django.db.models import F
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Query, Router

from accounts import rate_limits
from accounts.api import ORGANISE, PLAY, caller, form_body, optional_caller, valid_form
from games.play.serializers import terms_json
from tournaments import teams
from tournaments.api import schemas
from tournaments.formats import standings
from tournaments.formats.results import Format, Result
from tournaments.forms import TournamentForm
from tournaments.forms.paper import PlainEntrantsForm, ResultForm
from tournaments.forms.teams import JoinForm
from tournaments.models import UNFINISHED, Entry, Pace, Pairing, State, Tournament, schedule_of
from tournaments.services import entries, organising, paper_entrants, paper_rounds

MAX_LISTED = 100
MAX_PAIRINGS = 1000
_COLUMNS = "tournament", "round", "table", "blue", "red", "game", "result"

_PageSize = Annotated[int, Query(ge=1, le=MAX_PAIRINGS)]
_Cursor = Annotated[
    str,
    Query(
        max_length=28,
        pattern="^[0-9]{1,9}-[0-9]{1,18}$",
        description="Where the page starts. Follow `next`, which sets it.",
    ),
]

router = Router(tags=["Tournaments"])


@router.get("/tournaments", response=schemas.TournamentList)
def list_tournaments(request: HttpRequest) -> schemas.TournamentList:
    """Public tournaments that are open or running

    Up to 100, by their start. Those with no start time come last, newest first.
    """
    found = Tournament.objects.listed().filter(state__in=UNFINISHED)
    ordered = found.order_by(F("starts_at").asc(nulls_last=True), "-created_at")
    return {"tournaments": [*map(_summary, ordered[:MAX_LISTED])]}


@router.post(
    "/tournaments",
    auth=ORGANISE,
    response=schemas.TournamentOut,
    openapi_extra=form_body(TournamentForm),
)
def create_tournament(request: HttpRequest) -> schemas.TournamentOut:
    """Make a tournament

    Only `name` is needed.
    """
    unsaved = valid_form(request, TournamentForm).tournament()
    return _whole(request, _find(request, organising.create(caller(request), unsaved).pk))


@router.get("/tournaments/{slug:tournament_id}", response=schemas.TournamentOut)
def get_tournament(request: HttpRequest, tournament_id: str) -> schemas.TournamentOut:
    """A tournament"""
    return _whole(request, _find(request, tournament_id))


@router.get("/tournaments/{slug:tournament_id}/pairings", response=schemas.PairingPage)
def list_pairings(
    request: HttpRequest,
    tournament_id: str,
    after: _Cursor = "0-0",
    limit: _PageSize = MAX_PAIRINGS,
) -> schemas.PairingPage:
    """A tournament's pairings, oldest first"""
    number, pk = map(int, after.split("-"))
    later = _find(request, tournament_id).pairings.only(*_COLUMNS).filter(round__gte=number)
    found = list(later.exclude(round=number, pk__lte=pk).order_by("round", "pk")[: limit + 1])
    page = found[:limit]
    players = {pk for each in page for pk in (each.blue_id, each.red_id) if pk}
    next_query = f"?after={page[-1].round}-{page[-1].pk}&limit={limit}" if found[limit:] else None
    return {
        "pairings": _pairings(page, Entry.objects.select_related("user").in_bulk(players)),
        "next": next_query and request.build_absolute_uri(next_query),
    }


@router.post(
    "/tournaments/{slug:tournament_id}/join",
    auth=PLAY,
    response=schemas.EntryOut,
    openapi_extra=form_body(JoinForm),
)
def join_tournament(request: HttpRequest, tournament_id: str) -> schemas.EntryOut:
    """Join a tournament

    `code` is its entry code, if it has one. `club` is the id of the club that you play for.
    """
    found = _find(request, tournament_id)
    values = valid_form(request, JoinForm).cleaned_data
    entries.limit_guesses(found, values["code"], rate_limits.client_ip(request))
    entry = entries.join(found.pk, caller(request), values["code"], values["club"])
    return {"status": Entry.Status(entry.status)}


@router.post("/tournaments/{slug:tournament_id}/withdraw", auth=PLAY, response=schemas.EntryOut)
def withdraw_from_tournament(request: HttpRequest, tournament_id: str) -> schemas.EntryOut:
    """Leave a tournament"""
    entries.withdraw(_find(request, tournament_id).pk, caller(request), timezone.now())
    return {"status": Entry.Status.WITHDRAWN}


@router.post(
    "/tournaments/{slug:tournament_id}/start", auth=ORGANISE, response=schemas.TournamentOut
)
def start_tournament(request: HttpRequest, tournament_id: str) -> schemas.TournamentOut:
    """Begin your tournament, or its next round without the break or on paper"""
    organising.start_at_once(_find(request, tournament_id).pk, caller(request))
    return _whole(request, _find(request, tournament_id))


@router.post(
    "/tournaments/{slug:tournament_id}/cancel", auth=ORGANISE, response=schemas.TournamentOut
)
def cancel_tournament(request: HttpRequest, tournament_id: str) -> schemas.TournamentOut:
    """Cancel your tournament"""
    organising.cancel(_find(request, tournament_id).pk, caller(request), timezone.now())
    return _whole(request, _find(request, tournament_id))


@router.post(
    "/tournaments/{slug:tournament_id}/entrants",
    auth=ORGANISE,
    response=schemas.TournamentOut,
    openapi_extra=form_body(PlainEntrantsForm),
)
def add_entrants(request: HttpRequest, tournament_id: str) -> schemas.TournamentOut:
    """Enter players in your tournament on paper

    `names` has one a line. A line that begins with `@` is a member's nick.
    """
    found, values = (
        _find(request, tournament_id),
        valid_form(request, PlainEntrantsForm).cleaned_data,
    )
    paper_entrants.add(found.pk, caller(request), values["names"], values["team"], values["club"])
    return _whole(request, _find(request, tournament_id))


@router.post(
    "/tournaments/{slug:tournament_id}/results",
    auth=ORGANISE,
    response=schemas.TournamentOut,
    openapi_extra=form_body(ResultForm),
)
def set_result(request: HttpRequest, tournament_id: str) -> schemas.TournamentOut:
    """Enter or correct a result on paper

    `pairing` is its id. The result `none` clears it.
    """
    found, form = _find(request, tournament_id), valid_form(request, ResultForm)
    paper_rounds.set_result(found.pk, caller(request), *form.change(), timezone.now())
    return _whole(request, _find(request, tournament_id))


def _find(request: HttpRequest, tournament_id: str) -> Tournament:
    accessible = Tournament.objects.accessible_to(optional_caller(request))
    return get_object_or_404(accessible, pk=tournament_id)


def _summary(found: Tournament) -> schemas.TournamentSummary:
    return {
        **terms_json(found),
        "name": str(found),
        "format": Format(found.format),
        "pace": Pace(found.pace),
        "state": State(found.state),
        "starts_at": found.starts_at,
        "round": found.round,
        "allows_bots": found.allows_bots,
        "club": None if found.is_closed else found.club_id,
    }


def _whole(request: HttpRequest, found: Tournament) -> schemas.TournamentOut:
    schedule = schedule_of(found)
    # Before the entries, so that each of its players is among them.
    latest = list(found.pairings.only(*_COLUMNS).order_by("-round", "-pk")[: MAX_PAIRINGS + 1])
    by_id = found.entries.select_related("user").order_by("-rating", "pk").in_bulk()
    joined = [pk for pk, entry in by_id.items() if entry.status in Entry.PLAYING]
    rows = schedule.standings() if schedule.seeds else standings.table(joined, [])
    team_of = teams.name_by_entry(found, by_id.values())
    first_page = f"/api/tournaments/{found.pk}/pairings"
    return {
        **_summary(found),
        "standings": [_standing(row, by_id[row.player], team_of) for row in rows],
        "teams": [*map(_team, teams.teams_of(found, schedule))],
        "pairings": _pairings(reversed(latest[:MAX_PAIRINGS]), by_id),
        "all_pairings": request.build_absolute_uri(first_page) if latest[MAX_PAIRINGS:] else None,
    }


def _pairings(pairings: Iterable[Pairing], by_id: Mapping[int, Entry]) -> list[schemas.PairingOut]:
    return [
        {
            "id": each.pk,
            "round": each.round,
            "table": each.table,
            "blue": by_id[each.blue_id].nick,
            "red": by_id[each.red_id].nick if each.red_id else None,
            "game": None if _has_label(each, by_id) else each.game_id,
            "result": Result(each.result) if each.result else None,
        }
        for each in pairings
    ]


def _has_label(pairing: Pairing, by_id: Mapping[int, Entry]) -> bool:
    return any(by_id[pk].pupil_number for pk in (pairing.blue_id, pairing.red_id) if pk)


def _team(team: teams.Team) -> schemas.TeamOut:
    return {
        "place": team.place,
        "name": team.name,
        "club": team.club.pk if team.club else None,
        "points": team.points,
        "players": [entry.nick for entry in team.players],
    }


def _standing(row: standings.Row, entry: Entry, team_of: Mapping[int, str]) -> schemas.Standing:
    return {
        "place": row.place,
        "nick": entry.nick,
        "profile": entry.profile is not None,
        "team": team_of.get(entry.pk),
        "bot": bool(entry.user and entry.user.is_bot),
        "points": row.points,
        "direct": row.direct,
        "strength": row.strength,
        "wins": row.wins,
        "group": (entry.side or entry.group) + 1,
        "status": entry.shown_status,
    }
