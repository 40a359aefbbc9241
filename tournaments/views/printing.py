"""Pages that are laid out for A4. None is cut into parts, as the tournament's own page is."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user
from games.sharing.cards import opening_of
from kropki.notation import read_points, read_ring
from tournaments import display, teams
from tournaments.drawing import Selection
from tournaments.formats.results import Format
from tournaments.formats.standings import points_by_player
from tournaments.models import Pairing, Tournament, schedule_of
from tournaments.views.pages import find, real_names_in

_SHEET_MM = 186, 200
"""The room for a grid on A4, with its numbers."""
_MAX_SQUARE_MM = 10


@require_safe
@never_cache
def pairings(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """Its query may name a `round`."""
    found = find(request, tournament_id)
    context = _round_context(request, found)
    earlier = (each for each in schedule_of(found).history if each.round < context["round"])
    points = points_by_player(earlier, bye_points=1)
    context["shows_points"] = found.format == Format.SWISS and context["round"] > 1
    context["rows"] = [
        (each, points[each.blue_id], points[each.red_id or 0]) for each in context["pairings"]
    ]
    return render(request, "tournaments/print/pairings.html", context)


@require_safe
@never_cache
def standings(request: HttpRequest, tournament_id: str) -> HttpResponse:
    found = find(request, tournament_id)
    schedule = schedule_of(found)
    entries = found.entries.select_related("user").in_bulk()
    has_tables = schedule.seeds and found.format not in (Format.KNOCKOUT, Format.TEAM_MATCH)
    tables: list[display.Table] = list(enumerate(schedule.tables(), 1)) if has_tables else []
    stages: list[display.Stage] = [(len(matches), matches) for matches in schedule.bracket()]
    context = {
        **_base_context(request, found),
        "has_begun": bool(schedule.seeds),
        "tables": display.titled_tables(found, schedule, tables, entries),
        "brackets": [display.titled_stages(stages, entries)] if stages else [],
        **teams.context_of(found, schedule),
    }
    return render(request, "tournaments/print/standings.html", context)


@require_safe
@never_cache
def sheets(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """One for each undecided game of a `round`. With `?blank`, or none left, a blank one."""
    found = find(request, tournament_id)
    context = _round_context(request, found)
    games = [each for each in context["pairings"] if not (each.result or "blank" in request.GET)]
    diagram = opening_of(found)
    across, down = diagram.width + 1, diagram.height + 1
    square = min(_MAX_SQUARE_MM, _SHEET_MM[0] / across, _SHEET_MM[1] / down)
    context |= {
        "games": games or [None],
        "columns": range(diagram.width),
        "rows": range(diagram.height),
        "extent": (across, down),
        # As text, since a template would write a fraction with the reader's decimal comma.
        "width": f"{square * across:.1f}mm",
        "dots": [read_points(each) for each in diagram.dots],
        "rings": [[*map(read_ring, each)] for each in diagram.rings],
    }
    return render(request, "tournaments/print/sheets.html", context)


def _base_context(request: HttpRequest, found: Tournament) -> dict[str, Any]:
    """With `?names`, a teacher's own pupils have their real names."""
    real_names = real_names_in(found, authenticated_user(request))
    shown = real_names if "names" in request.GET else {}
    return {"tournament": found, "has_real_names": bool(real_names), "real_names": shown}


def _round_context(request: HttpRequest, found: Tournament) -> dict[str, Any]:
    number = Selection.parse(request.GET).round or found.round
    drawn = Pairing.objects.filter(tournament=found, round=number).by_table()
    return {
        **_base_context(request, found),
        "round": number,
        "rounds": range(1, found.round + 1) if found.format != Format.ARENA else (),
        "pairings": list(drawn.select_related("blue__user", "red__user")),
    }
