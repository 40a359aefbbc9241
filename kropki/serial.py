"""The engine's values as JSON. Stored games and the socket protocol both depend on these forms."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from kropki import wire
from kropki.board import Realm
from kropki.colours import ByColour, Colour, Score
from kropki.notation import (
    read_point,
    read_points,
    read_ring,
    write_point,
    write_points,
    write_ring,
)
from kropki.position import Move, Position, Stop, Turn
from kropki.variants.count import Count
from kropki.variants.hints import Capture, hints

Json = dict[str, Any]


def turn_in(event: Mapping[str, Any]) -> Turn | None:
    """Returns the move or STOP that an event holds, or None for any other kind of event."""
    kind = event.get("kind")
    if kind == "move" and not event["realms"]:
        return _bare_move(event["colour"], event["dot"])
    if kind not in ("move", "stop"):
        return None
    colour = Colour(event["colour"])
    realms = realms_in(event["realms"])
    if kind == "move":
        return Move(colour, read_point(event["dot"]), realms)
    return Stop(colour, read_points(event["dots"]), realms)


@cache
def _bare_move(colour: str, dot: str) -> Move:
    """Most moves close no ring, and there are only two such for each point."""
    return Move(Colour(colour), read_point(dot), ())


def turn_json(turn: Turn) -> wire.TurnDetails:
    colour, realms = turn.colour, realms_json(turn.realms)
    if isinstance(turn, Move):
        return {"kind": "move", "dot": write_point(turn.dot), "colour": colour, "realms": realms}
    return {"kind": "stop", "dots": write_points(turn.dots), "colour": colour, "realms": realms}


def realms_in(realms: Iterable[Mapping[str, Any]]) -> tuple[Realm, ...]:
    return tuple(Realm(Colour(each["owner"]), read_ring(each["ring"])) for each in realms)


def realms_json(realms: Iterable[Realm]) -> list[wire.Realm]:
    return [{"owner": realm.owner, "ring": write_ring(realm.ring)} for realm in realms]


def score_json(score: ByColour[int] | Score) -> wire.Score:
    return {"blue": score.blue, "red": score.red}


def count_json(count: Count) -> wire.Count:
    return {
        "pools": realms_json(count.pools),
        "score": score_json(count.score),
        "pool_points": score_json(count.pool_points),
        "neutral_points": count.neutral_points,
        "lead": count.lead,
        "totals": score_json(count.totals),
    }


def hints_json(position: Position) -> wire.Hints:
    """Returns what the player to move could close, now or with one more dot."""
    found = hints(position.board, position.to_move)
    completing = {write_point(dot): _captures_json(each) for dot, each in found.completing.items()}
    return {
        "colour": position.to_move,
        "closable": _captures_json(found.closable),
        "completing": completing,
    }


def _captures_json(captures: list[Capture]) -> list[wire.Capture]:
    return [
        {"ring": write_ring(capture.ring), "dots": write_points(capture.dots)}
        for capture in captures
    ]
