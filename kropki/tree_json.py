"""A tree as the browser reads it, and as imported games and studies store it."""

import json
import zlib

from kropki.colours import ByColour, Colour, Score
from kropki.notation import read_points, write_points
from kropki.options import Options
from kropki.serial import Json, realms_in, realms_json, turn_in, turn_json
from kropki.tree import Step, Tree

VERSION = 1
TERMS = ("variant", "width", "height", "handicap", "instant_win")


def tree_json(tree: Tree) -> Json:
    return {
        **{name: getattr(tree.options, name) for name in TERMS},
        "set_up": {colour: write_points(tree.set_up.of(colour)) for colour in Colour},
        "facts": tree.facts,
        "steps": [step_json(step) for step in tree.steps],
    }


def step_json(step: Step) -> Json:
    optional = {
        "comment": step.comment or None,
        "left": step.left,
        "spent": step.spent,
        "pools": None if step.pools is None else realms_json(step.pools),
    }
    return {
        "parent": step.parent,
        **(turn_json(step.turn) if step.turn else {}),
        "score": step.score._asdict(),
        "to_move": step.to_move,
        **{name: value for name, value in optional.items() if value is not None},
    }


def packed(tree: Tree) -> bytes:
    return zlib.compress(json.dumps({"version": VERSION, **tree_json(tree)}).encode())


def unpacked(data: bytes | memoryview) -> Tree:
    stored = json.loads(zlib.decompress(data))
    return Tree(
        Options(**{name: stored[name] for name in TERMS}),
        ByColour(*(read_points(stored["set_up"][colour]) for colour in Colour)),
        [_step_in(step) for step in stored["steps"]],
        stored["facts"],
    )


def _step_in(step: Json) -> Step:
    return Step(
        step["parent"],
        turn_in(step),
        Score(**step["score"]),
        Colour(step["to_move"]),
        step.get("comment", ""),
        step.get("left"),
        step.get("spent"),
        realms_in(step["pools"]) if "pools" in step else None,
    )
