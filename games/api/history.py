"""Finished games, and any one game with its moves."""

from datetime import UTC, tzinfo
from typing import Annotated

from django import forms
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from accounts.api import field_schema, optional_caller
from games.api.schemas import GamePage, WholeGame
from games.history.filters import Filters
from games.history.search import PAGE_SIZE
from games.history.trees import tree_of
from games.models import Game
from games.play.serializers import seated_json
from kropki import Colour
from kropki.notation import write_points
from kropki.serial import Json, turn_json
from kropki.tree_json import set_up_json
from runtime.errors import BadFields

PageSize = Annotated[int, Query(ge=1, le=100)]

_FILTERS = {
    "player": "A nick or `computer`; or a name in the records if `source` is `imported`.",
    "opponent": "The same, for the other player.",
    "event": "A tournament's id.",
    "size": "Such as `39x32`.",
    "result": "`won` and `lost` are for `player`.",
    "since": "The first day.",
    "until": "The last day.",
    "tz": "The time zone of those days and of the answer, such as `Europe/Warsaw`. UTC by default.",
    "match": "With `start`, a name that nobody has finds those that start so, accents aside.",
    "after": "Where the page starts. Follow `next`, which sets it.",
}

router = Router(tags=["History"])


def _parameter(name: str, field: forms.Field) -> Json:
    schema = field_schema(field)
    return {"in": "query", "name": name, "description": _FILTERS.get(name, ""), "schema": schema}


@router.get(
    "/games",
    response=GamePage,
    openapi_extra={"parameters": [_parameter(*each) for each in Filters.base_fields.items()]},
)
def list_games(request: HttpRequest, limit: PageSize = PAGE_SIZE) -> Json:
    """Finished games, newest first"""
    filters = Filters(request.GET)
    if not filters.is_valid():
        raise BadFields(filters.errors)
    page = filters.search().page(filters.cleaned_data["after"], limit)
    next_query = request.GET.copy()
    next_query["after"] = str(page.next)
    return {
        "games": [_summary(request, game, filters.cleaned_data["tz"]) for game in page.games],
        "next": page.next and request.build_absolute_uri(f"?{next_query.urlencode()}"),
    }


@router.get("/games/{slug:game_id}", response=WholeGame)
def get_game(request: HttpRequest, game_id: str) -> Json:
    """A game with its moves

    It may still be running. Knowing the id is enough, also for a private game. A pupil's opens
    only for their class.
    """
    found = get_object_or_404(
        Game.objects.accessible_to(optional_caller(request)).with_players(), pk=game_id
    )
    tree = tree_of(found)
    moves: list[Json] = []
    changes = []
    for step in (tree.steps[index] for index in tree.main_line()):
        if step.turn:
            after = {"score": step.score._asdict(), "time_left": step.left}
            moves.append({**turn_json(step.turn), **after})
        elif step.set_up:
            changes.append({"after_moves": len(moves), **set_up_json(step.set_up)})
    set_up = {colour: write_points(tree.set_up.of(colour)) for colour in Colour}
    details = {"set_up": set_up, "set_up_changes": changes, "komi": tree.komi, "moves": moves}
    return _summary(request, found) | details


def _summary(request: HttpRequest, game: Game, zone: tzinfo = UTC) -> Json:
    ratings = {
        seat.colour: {"before": seat.rating_before, "after": seat.rating_after}
        for seat in game.sides
    }
    return {
        **seated_json(game),
        **{name: getattr(game, name) or None for name in ("result", "winner", "ending")},
        "started_at": game.started_at.astimezone(zone),
        "ended_at": game.ended_at and game.ended_at.astimezone(zone),
        "recorded_date": game.imported.recorded_date or None if game.is_imported else None,
        "url": request.build_absolute_uri(game.get_absolute_url()),
        "rated": game.affects_ratings,
        "ratings": ratings if game.affects_ratings else None,
        "annulled": game.is_annulled,
        "unplayed": game.is_unplayed,
        "imported": game.is_imported,
        "length": game.moves,
        "score": {"blue": game.blue_score, "red": game.red_score},
        "final_score": game.final_score._asdict() if game.final_score else None,
    }
