"""From a tree to SGF in zagram.org's dialect."""

import re
from collections.abc import Mapping
from typing import cast

from kropki.colours import Colour
from kropki.marks import Mark
from kropki.notation import write_move, write_point, write_ring
from kropki.position import Move, SetUpChange, Stop
from kropki.sgf import facts, stops
from kropki.sgf.dialects import FLAGS
from kropki.sgf.properties import APPLICATION, LETTERS, SHAPE_NAMES
from kropki.tree import ROOT, Step, Tree

_Node = dict[str, list[str]]
# A "[" too, or a comment that quotes a record's first property would look cut short.
_NEEDS_ESCAPE = re.compile(r"[\[\]\\]")


def write(tree: Tree, extra: Mapping[str, str] | None = None) -> str:
    """The tree as SGF, on one line unless a comment has more. `extra` properties go in the root."""
    children = tree.children()
    delay = facts.included_delay_ms(tree.facts)
    nodes = _nodes_by_step(tree, children, delay)
    nodes[ROOT][0] |= {name: [value] for name, value in (extra or {}).items()}
    texts = [
        "".join(map(_format_node, nodes[index])) if index in nodes else _format_move(step, delay)
        for index, step in enumerate(tree.steps)
    ]
    parts = ["("]
    waiting: list[int | str] = [")", ROOT]
    while waiting:
        next_up = waiting.pop()
        if isinstance(next_up, str):
            parts.append(next_up)
            continue
        parts.append(texts[next_up])
        while len(children[next_up]) == 1:
            [next_up] = children[next_up]
            parts.append(texts[next_up])
        for child in reversed(children[next_up]):
            waiting += [")", child, "("]
    return "".join(parts)


def encode_sgf(tree: Tree) -> bytes:
    return f"{write(tree)}\n".encode(errors="replace")


def _nodes_by_step(tree: Tree, children: list[list[int]], delay: int) -> dict[int, list[_Node]]:
    """Leaves out the steps that are only a move, which `_format_move` writes far more quickly."""
    nodes: dict[int, list[_Node]] = {}
    before_stop = {step.parent for step in tree.steps if isinstance(step.turn, Stop)}
    after_stop: set[int] = set()
    for index, step in enumerate(tree.steps):
        turn, was_stopped = step.turn, step.parent in after_stop
        if was_stopped or isinstance(turn, Stop):
            after_stop.add(index)
        if isinstance(turn, Move) and not (_is_annotated(step) or index in before_stop):
            continue
        own = nodes[index] = [_root(tree)] if index == ROOT else []
        opens_branch = index != ROOT and len(children[step.parent]) > 1
        if isinstance(turn, Move):
            own.append(_move_node(turn, None if step.left is None else step.left + delay))
        elif step.set_up:
            own.append(_set_up_node(step.set_up))
        elif turn and not was_stopped:
            # The mark belongs on the node before, unless other variations share that node.
            own += _stop_nodes(turn, [] if opens_branch else nodes[step.parent])
            if not turn.dots and _is_annotated(step):
                own.append({})
        if not own and (opens_branch or _is_annotated(step)):
            own.append({})
        if own:
            _annotate(own[-1], step)
    return nodes


def _root(tree: Tree) -> _Node:
    options, first = tree.options, tree.steps[ROOT].to_move
    flags = FLAGS[options.variant] | {"InstantWin": str(options.instant_win)}
    size = options.width if options.width == options.height else f"{options.width}:{options.height}"
    values = {
        "FF": "4",
        "GM": "40",
        "CA": "UTF-8",
        "AP": APPLICATION,
        "SZ": str(size),
        "RU": ",".join(f"{flag}={value}" for flag, value in flags.items()),
        "HA": str(options.handicap or ""),
        "PL": "" if first is options.first_to_move else LETTERS.of(first),
        **{name: tree.facts.get(name, "") for name in facts.NAMES},
    }
    node = {name: [value] for name, value in values.items() if value}
    for colour in Colour:
        if dots := tree.set_up.of(colour):
            node[f"A{LETTERS.of(colour)}"] = [*map(write_point, sorted(dots))]
    return node


def _move_node(move: Move, left: int | None) -> _Node:
    letter = LETTERS.of(move.colour)
    node = {letter: [write_move(move.dot, move.own_rings)]}
    if left is not None:
        node[f"{letter}L"] = [facts.seconds(left)]
    return node


def _set_up_node(change: SetUpChange) -> _Node:
    lists = {"AE": change.empty, "AB": change.blue, "AW": change.red}
    node = {name: [*map(write_point, points)] for name, points in lists.items() if points}
    return node | {"PL": [LETTERS.of(change.to_move)]}


def _stop_nodes(stop: Stop, before: list[_Node]) -> list[_Node]:
    """Marks the STOP on the last of `before`, or else on a node of its own, and adds its dots."""
    own: list[_Node] = [] if before else [{}]
    marked = (before or own)[-1]
    _add_comment(marked, stops.mark_of(stop.colour))
    if stop.as_recorded:
        marked[stops.DOT_COUNT_PROPERTY] = [str(len(stop.dots))]
    return own + [_move_node(move, None) for move in _moves_of(stop)]


def _moves_of(stop: Stop) -> list[Move]:
    """The server's dots as ordinary moves. Each ring goes with the last of them that is on it."""
    moves, unwritten = [], stop.realms
    for dot in reversed(stop.dots):
        closed = tuple(realm for realm in unwritten if dot in realm.ring)
        unwritten = tuple(realm for realm in unwritten if realm not in closed)
        moves.append(Move(stop.colour.opponent, dot, closed))
    return moves[::-1]


def _is_annotated(step: Step) -> bool:
    return bool(step.comment or step.marks) or step.pools is not None


def _annotate(node: _Node, step: Step) -> None:
    for name, value in map(_mark_property, step.marks):
        node.setdefault(name, []).append(value)
    if step.comment:
        _add_comment(node, step.comment)
    if step.pools is not None:
        for colour in Colour:
            rings = (write_ring(ring) for owner, ring in step.pools if owner is colour)
            node[f"T{LETTERS.of(colour)}"] = ["".join(f".{ring}" for ring in rings)]


def _mark_property(mark: Mark) -> tuple[str, str]:
    point = write_point(mark.point)
    if mark.to:
        return "AR", f"{point}:{write_point(mark.to)}"
    return (SHAPE_NAMES[mark.shape], point) if mark.shape else ("LB", f"{point}:{mark.label}")


def _add_comment(node: _Node, text: str) -> None:
    node["C"] = ["\n".join([*node.get("C", []), text])]


def _format_move(step: Step, delay: int) -> str:
    move = cast(Move, step.turn)
    letter = LETTERS.of(move.colour)
    value = write_move(move.dot, move.own_rings) if move.realms else write_point(move.dot)
    if step.left is None:
        return f";{letter}[{value}]"
    return f";{letter}[{value}]{letter}L[{facts.seconds(step.left + delay)}]"


def _format_node(node: _Node) -> str:
    return ";" + "".join(
        name + "".join(map(_format_value, values)) for name, values in node.items()
    )


def _format_value(text: str) -> str:
    return "[" + _NEEDS_ESCAPE.sub(r"\\\g<0>", text) + "]"
