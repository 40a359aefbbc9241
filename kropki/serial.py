"""The engine's values as JSON. Stored games and the socket protocol both depend on these forms."""

from collections.abc import Iterable, Mapping
from typing import Any

from kropki.board import Realm
from kropki.colours import Colour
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
    if event.get("kind") not in ("move", "stop"):
        return None
    colour = Colour(event["colour"])
    realms = realms_in(event["realms"])
    if event["kind"] == "move":
        return Move(colour, read_point(event["dot"]), realms)
    return Stop(colour, read_points(event["dots"]), realms)


def turn_json(turn: Turn) -> Json:
    common = {"colour": turn.colour, "realms": realms_json(turn.realms)}
    if isinstance(turn, Move):
        return {"kind": "move", "dot": write_point(turn.dot), **common}
    return {"kind": "stop", "dots": write_points(turn.dots), **common}


def realms_in(realms: Iterable[Mapping[str, Any]]) -> tuple[Realm, ...]:
    return tuple(Realm(Colour(each["owner"]), read_ring(each["ring"])) for each in realms)


def realms_json(realms: Iterable[Realm]) -> list[Json]:
    return [{"owner": realm.owner, "ring": write_ring(realm.ring)} for realm in realms]


def count_json(count: Count) -> Json:
    return {
        "pools": realms_json(count.pools),
        "score": count.score._asdict(),
        "pool_points": count.pool_points._asdict(),
        "neutral_points": count.neutral_points,
        "lead": count.lead,
        "totals": count.totals._asdict(),
    }


def hints_json(position: Position) -> Json:
    """Returns what the player to move could close, now or with one more dot."""
    found = hints(position.board, position.to_move)
    completing = {write_point(dot): _captures_json(each) for dot, each in found.completing.items()}
    return {
        "colour": position.to_move,
        "closable": _captures_json(found.closable),
        "completing": completing,
    }


def _captures_json(captures: list[Capture]) -> list[Json]:
    return [
        {"ring": write_ring(capture.ring), "dots": write_points(capture.dots)}
        for capture in captures
    ]
