"""Stored games as trees, which the replay, the export and the API all read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from typing import cast

from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from games.models import Game, Import
from games.play.events import (
    GameEvent,
    TurnEvent,
    effective_turns,
    load_events,
    load_events_by_game,
)
from kropki import Colour, Score
from kropki.results import Ending
from kropki.serial import realms_in, turn_in
from kropki.sgf.facts import clock_facts
from kropki.tree import Step, Tree
from kropki.tree_json import unpacked
from runtime import timestamps


def tree_of(game: Game) -> Tree:
    return trees_of([game], timezone.get_current_timezone())[0]


def trees_of(games: Sequence[Game], zone: tzinfo = UTC) -> list[Tree]:
    """Builds the trees of any number of games, with four queries at most. `zone` dates them."""
    events = load_events_by_game([game.pk for game in games if game.seq])
    imports = Import.objects.filter(game__in=[game for game in games if game.is_imported])
    imported = {game_id: unpacked(tree) for game_id, tree in imports.values_list("game", "tree")}
    prefetch_related_objects(
        [game for game in games if game.starting_position_id], "starting_position"
    )
    return [
        imported.get(game.id) or _tree_from_events(game, events.get(game.id, [])[: game.seq], zone)
        for game in games
    ]


def final_clocks(game: Game) -> dict[str, int | None]:
    """Maps a colour to its time as a finished game ended, where that is known."""
    if game.is_imported:
        is_on_time = game.ending == Ending.TIME and game.winner
        return {Colour(game.winner).opponent.value: 0} if is_on_time else {}
    for end in load_events(game.pk, game.seq - 1, game.seq):
        return {"blue": end["clock"]["blue"], "red": end["clock"]["red"]}
    return {}


def tree_before_play(game: Game) -> Tree:
    """A played game's set-up, with the steps that led to its position if it began from one."""
    if game.starting_position is None:
        return Tree.starting(game.options, game.set_up, Colour(game.first_to_move))
    tree = replace(unpacked(game.starting_position.line), options=game.options)
    tree.amend(-1, comment=_("The game began from this position."))
    return tree


def _tree_from_events(game: Game, events: list[GameEvent], zone: tzinfo) -> Tree:
    tree = tree_before_play(game)
    tree.facts = _sgf_properties(game, zone)
    # A turn begins with whatever last changed the position, which may be a takeback.
    began = {0: timestamps.from_datetime(game.started_at)} | {
        each["seq"]: each["at"] for each in events
    }
    before = {each["seq"] + 1: each["position"] for each in events}
    for parent, event in enumerate(effective_turns(events), len(tree.steps) - 1):
        step = Step(
            parent,
            turn_in(event),
            Score(**event["score"]),
            Colour(cast(str, event["turn"])),
            left=_time_left(event),
            spent=event["at"] - began[before.get(event["seq"], 0)],
        )
        tree.steps.append(step)
    last = events[-1] if events else None
    if last and last["kind"] == "end" and "count" in last:
        tree.amend(-1, pools=realms_in(last["count"]["pools"]))
    return tree


def _time_left(event: TurnEvent) -> int | None:
    clock = event["clock"]
    left = clock["blue" if event["colour"] == Colour.BLUE else "red"]
    # After the opponent's STOP a dot does not stop the clock, which holds what it began with.
    if left is not None and clock["running"] == event["colour"]:
        return max(0, left - max(0, event["at"] - clock["starts_at"]))
    return left


def _sgf_properties(game: Game, zone: tzinfo) -> dict[str, str]:
    return {
        "PB": str(game.sides.blue),
        "PW": str(game.sides.red),
        "BR": game.sides.blue.rating.rstrip("?"),
        "WR": game.sides.red.rating.rstrip("?"),
        # The day that pages show and searches go by.
        "DT": timezone.localdate(game.ended_at or game.started_at, zone).isoformat(),
        "RE": game.result or "?",
        **({"EV": game.tournament_name, "RO": str(game.round)} if game.tournament_name else {}),
        **clock_facts(game.time_control),
    }
