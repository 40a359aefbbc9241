"""Stored games as trees, which the replay, the export and the API all read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from functools import lru_cache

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

# A dump makes millions of steps, and looking these up is several times quicker than making them.
_COLOURS: dict[str | None, Colour] = {colour: colour for colour in Colour}
_score = lru_cache(maxsize=1024)(Score)


def tree_of(game: Game) -> Tree:
    return trees_of([game], timezone.get_current_timezone())[0]


def trees_of(games: Sequence[Game], zone: tzinfo = UTC) -> list[Tree]:
    """Builds the trees of any number of games, with four queries at most. `zone` dates them."""
    imports = Import.objects.filter(game__in=[game for game in games if game.is_imported])
    trees = {game_id: unpacked(tree) for game_id, tree in imports.values_list("game", "tree")}
    prefetch_related_objects(
        [game for game in games if game.starting_position_id], "starting_position"
    )
    with_events = {game.pk: game for game in games if game.seq}
    for game_id, events in load_events_by_game(with_events.keys()):
        game = with_events[game_id]
        trees[game_id] = _tree_from_events(game, events[: game.seq], zone)
    return [trees.get(game.pk) or _tree_from_events(game, [], zone) for game in games]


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
    tree.steps += _steps(game, events, len(tree.steps) - 1)
    last = events[-1] if events else None
    if last and last["kind"] == "end" and "count" in last:
        tree.amend(-1, pools=realms_in(last["count"]["pools"]))
    return tree


def _steps(game: Game, events: list[GameEvent], first_parent: int) -> Iterator[Step]:
    # By seq. A turn begins with whatever last changed the position, which may be a takeback.
    times = [timestamps.from_datetime(game.started_at), *(each["at"] for each in events)]
    positions = [0, *(each["position"] for each in events)]
    for parent, event in enumerate(effective_turns(events), first_parent):
        score = _score(event["score"]["blue"], event["score"]["red"])
        spent = event["at"] - times[positions[event["seq"] - 1]]
        to_move = _COLOURS[event["turn"]]
        yield Step(parent, turn_in(event), score, to_move, "", _time_left(event), spent)


def _time_left(event: TurnEvent) -> int | None:
    clock = event["clock"]
    left = clock["blue"] if event["colour"] == "blue" else clock["red"]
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
