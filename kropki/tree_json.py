"""A tree as the browser reads it, and as imported games store it."""

import json
import zlib
from typing import cast

from kropki.colours import ByColour, Colour, Score
from kropki.marks import Mark, Shape
from kropki.notation import read_point, read_points, write_point, write_points
from kropki.options import Options
from kropki.position import SetUpChange, Stop
from kropki.serial import Json, realms_in, realms_json, turn_in, turn_json
from kropki.tree import Step, Tree
from kropki.tree_wire import ArrowMark, LabelMark, ShapeMark, StepJson, StepMark, TreeJson

VERSION = 2
TERMS = ("variant", "width", "height", "handicap", "instant_win")


def tree_json(tree: Tree) -> TreeJson:
    fields = {
        **{name: getattr(tree.options, name) for name in TERMS},
        "set_up": {colour: write_points(tree.set_up.of(colour)) for colour in Colour},
        "facts": tree.facts,
        "steps": [step_json(step) for step in tree.steps],
    }
    return cast(TreeJson, fields)


def step_json(step: Step) -> StepJson:
    optional = {
        "comment": step.comment or None,
        "left": step.left,
        "spent": step.spent,
        "pools": None if step.pools is None else realms_json(step.pools),
        "marks": [mark_json(mark) for mark in step.marks] or None,
        "as_recorded": (isinstance(step.turn, Stop) and step.turn.as_recorded) or None,
    }
    fields = {
        "parent": step.parent,
        **(turn_json(step.turn) if step.turn else {}),
        **(set_up_json(step.set_up) if step.set_up else {}),
        "score": step.score._asdict(),
        "to_move": step.to_move,
        **{name: value for name, value in optional.items() if value is not None},
    }
    return cast(StepJson, fields)


def set_up_json(change: SetUpChange) -> Json:
    return {
        "kind": "set-up",
        "blue": write_points(change.blue),
        "red": write_points(change.red),
        "empty": write_points(change.empty),
        "realms": realms_json(change.realms),
    }


def mark_json(mark: Mark) -> StepMark:
    if mark.to:
        return ArrowMark(point=write_point(mark.point), to=write_point(mark.to))
    if mark.shape:
        return ShapeMark(point=write_point(mark.point), shape=mark.shape)
    return LabelMark(point=write_point(mark.point), label=mark.label)


def packed(tree: Tree) -> bytes:
    """Returns a tree's stored form: its JSON with a version, compressed."""
    return zlib.compress(json.dumps({"version": VERSION, **tree_json(tree)}).encode())


def unpacked(data: bytes | memoryview) -> Tree:
    """Reads a tree's stored form. Raises `ValueError` if it is of another version."""
    stored = json.loads(zlib.decompress(data))
    if stored["version"] != VERSION:
        raise ValueError(f"A tree of version {stored['version']} needs another release of Kropki.")
    return tree_from_json(stored)


def tree_from_json(stored: Json) -> Tree:
    """Reads what `tree_json` wrote. It judges nothing."""
    return Tree(
        Options(**{name: stored[name] for name in TERMS}),
        ByColour(*(read_points(stored["set_up"][colour]) for colour in Colour)),
        [step_from_json(step) for step in stored["steps"]],
        stored["facts"],
    )


def step_from_json(step: Json) -> Step:
    turn = turn_in(step)
    if isinstance(turn, Stop):
        turn = turn._replace(as_recorded=step.get("as_recorded", False))
    return Step(
        step["parent"],
        turn,
        Score(**step["score"]),
        Colour(step["to_move"]),
        step.get("comment", ""),
        step.get("left"),
        step.get("spent"),
        realms_in(step["pools"]) if "pools" in step else None,
        _set_up_from_json(step) if step.get("kind") == "set-up" else None,
        tuple(map(mark_from_json, step.get("marks", ()))),
    )


def _set_up_from_json(step: Json) -> SetUpChange:
    blue, red, empty = (read_points(step[name]) for name in ("blue", "red", "empty"))
    return SetUpChange(blue, red, empty, Colour(step["to_move"]), realms_in(step["realms"]))


def mark_from_json(mark: Json) -> Mark:
    shape = Shape(mark["shape"]) if "shape" in mark else None
    head = read_point(mark["to"]) if "to" in mark else None
    return Mark(read_point(mark["point"]), shape, mark.get("label", ""), head)
