"""A tree as the rows of a chapter, and back. A child process imports this, without models."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from kropki.colours import Colour
from kropki.serial import Json
from kropki.sgf.properties import LETTERS
from kropki.tree import Step, Tree
from kropki.tree_json import step_json, tree_json

ROOT_KEY = "0"
_NOTES = ("comment", "marks")


class Row(NamedTuple):
    key: str
    parent: str
    """The root's is empty."""
    step: Json
    """A step's JSON, without its parent and its notes."""
    notes: Json
    """Any of `comment`, `marks` and `is_right`, which accepts it as an exercise's answer."""
    is_played: bool = False
    """Whether it is a turn of the game that its chapter follows."""

    @classmethod
    def of(cls, key: str, parent: str, step: Step) -> "Row":
        fields = dict(step_json(step))
        del fields["parent"]
        notes = {name: fields.pop(name) for name in _NOTES if name in fields}
        return cls(key, parent, fields, notes)

    @property
    def size(self) -> int:
        return len(encoded(self.step)) + len(encoded(self.notes))

    def step_json(self, parent_index: int) -> Any:
        notes = {name: self.notes[name] for name in _NOTES if name in self.notes}
        return {"parent": parent_index, **self.step, **notes}


class Line(NamedTuple):
    """The keys and steps that lead to a node, from the root or from a node with a checkpoint."""

    heading: Json
    checkpoint: Json | None
    steps: list[tuple[str, Json]]


class Content(NamedTuple):
    """A new chapter, ready to be stored. It is small to send between processes."""

    heading: Json
    result_line: str
    nodes: list[tuple[str, str, int, bytes, bytes]]
    """The key, parent, rank, step and notes of each."""

    @classmethod
    def of(cls, tree: Tree) -> "Content":
        nodes = []
        for index, step in enumerate(tree.steps):
            row = Row.of(str(index), str(step.parent) if index else "", step)
            nodes.append((row.key, row.parent, index, encoded(row.step), encoded(row.notes)))
        line = digest_of(step_json(tree.steps[index]) for index in tree.main_line())
        return cls(heading_of(tree), line, nodes)

    @property
    def size(self) -> int:
        return len(encoded(self.heading)) + sum(len(each[3]) + len(each[4]) for each in self.nodes)


def encoded(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="surrogatepass")


def decoded(data: bytes | memoryview) -> Any:
    return json.loads(bytes(data))


def heading_of(tree: Tree) -> Json:
    heading = dict(tree_json(Tree(tree.options, tree.set_up, [], tree.facts)))
    del heading["steps"]
    return heading


def in_reading_order(rows: Iterable[Row], top: str = ROOT_KEY) -> list[Row]:
    """Puts each row before its children, from the one with the key `top`. They come by rank."""
    children: defaultdict[str, list[Row]] = defaultdict(list)
    waiting: list[Row] = []
    for row in rows:
        (waiting if row.key == top else children[row.parent]).append(row)
    ordered = []
    while waiting:
        ordered.append(row := waiting.pop())
        waiting += reversed(children.get(row.key, ()))
    return ordered


def main_line(rows: Sequence[Row]) -> list[Row]:
    """Of rows in reading order."""
    end = 1
    while end < len(rows) and rows[end].parent == rows[end - 1].key:
        end += 1
    return list(rows[:end])


def tree_json_of(heading: Json, rows: Sequence[Row]) -> Any:
    indexes = {row.key: index for index, row in enumerate(rows)}
    return {**heading, "steps": [row.step_json(indexes.get(row.parent, -1)) for row in rows]}


def digest_of(line: Iterable[Mapping[str, Any]]) -> str:
    """Tells one line of steps from another by their moves and set-ups."""
    return sha256(",".join(text_of(step) for step in line if "kind" in step).encode()).hexdigest()


def text_of(step: Mapping[str, Any]) -> str:
    """A step as a link writes it."""
    if "kind" not in step:
        return "-"
    if step["kind"] == "set-up":
        to_move = LETTERS.of(Colour(step["to_move"]))
        return f"S{step['blue']}.{step['red']}.{step['empty']}.{to_move}"
    letter = LETTERS.of(Colour(step["colour"]))
    if step["kind"] == "stop":
        return f"{letter}stop"
    rings = [realm["ring"] for realm in step["realms"] if realm["owner"] == step["colour"]]
    return letter + ".".join([step["dot"], *rings])
