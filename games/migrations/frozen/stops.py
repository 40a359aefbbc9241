"""Finds the STOPs in a tree of version 1, which stored the server's dots as moves."""

import re
from itertools import takewhile
from typing import NamedTuple

from games.migrations.frozen.board import OPPONENT, Board, Json, coordinates
from games.migrations.frozen.trees import children_in, main_line, recorded_lead

_MARK = re.compile(r"^[ \t]*+([BW])\s++pressed\s++STOP[ \t]*+$", re.MULTILINE)
_TIME_AFTER_STOP_MS = 240_000


class _Stop(NamedTuple):
    colour: str
    after: int
    """The index of the step that it follows."""
    moves: list[int]
    """The indexes of the server's dots."""
    comment: str = ""


def with_stops(tree: Json) -> Json:
    """The tree with each STOP as one step, in place of the server's moves."""
    if tree["variant"] != "no-territory":
        return tree
    if any(_MARK.search(step.get("comment", "")) for step in tree["steps"]):
        return _with_marked_stops(tree)
    if stop := _grounding(tree):
        steps = dict(enumerate(tree["steps"]))
        for index in stop.moves[1:]:
            del steps[index]
        steps[stop.moves[0]] = _step_of(stop, tree)
        return _renumbered(tree, steps)
    return tree


def _with_marked_stops(tree: Json) -> Json:
    children, later_movers = children_in(tree), _later_movers(tree)
    # By their old indexes. A STOP takes its last dot's, or with no dots a negative one.
    steps: dict[int, Json] = {}
    new_parents: dict[int, int] = {}
    server_dots: set[int] = set()
    clocks: dict[int, int | None] = {}
    for index, stored in enumerate(tree["steps"]):
        if index in server_dots:
            continue
        parent = new_parents.get(stored["parent"], stored["parent"])
        steps[index] = step = stored | {"parent": parent}
        if parent in clocks:
            clocks[index] = _go_on_after_stop(step, steps[parent], clocks[parent])
        elif stop := _marked_stop(tree, step, index, children, later_movers[index]):
            stop_step = _step_of(stop, tree)
            if index and "kind" not in step and "comment" not in step:
                # It only opened a variation, as the STOP now does.
                stop_step["parent"] = steps.pop(index)["parent"]
            key = stop.moves[-1] if stop.moves else -2 - index
            steps[key], clocks[key], new_parents[index] = stop_step, _TIME_AFTER_STOP_MS, key
            server_dots.update(stop.moves)
    return _renumbered(tree, steps)


def _later_movers(tree: Json) -> list[set[str]]:
    movers: list[set[str]] = [set() for _ in tree["steps"]]
    for index in range(len(movers) - 1, 0, -1):
        step = tree["steps"][index]
        movers[step["parent"]] |= movers[index] | {step.get("colour", "")}
    return movers


def _marked_stop(
    tree: Json, step: Json, index: int, children: list[list[int]], later_movers: set[str]
) -> _Stop | None:
    """The STOP that a step's comment marks. The step keeps only what stands before the mark."""
    if not (marks := list(_MARK.finditer(step.get("comment", "")))):
        return None
    mark, board = marks[-1], Board(tree, index)
    stopper = "blue" if mark[1] == "B" else "red"
    if stopper in later_movers or not board.free:
        return None
    comment = step.pop("comment")
    if before := comment[: mark.start()].removesuffix("\n"):
        step["comment"] = before
    line = [index]
    while len(children[line[-1]]) == 1 and "dot" in tree["steps"][children[line[-1]][0]]:
        line += children[line[-1]]
    count = _count_server_dots(board, stopper, [tree["steps"][each] for each in line[1:]])
    return _Stop(stopper, index, line[1 : count + 1], comment[mark.end() :].removeprefix("\n"))


def _count_server_dots(board: Board, stopper: str, moves: list[Json]) -> int:
    expected, lost = board.closing(stopper)
    alike = len(list(takewhile(lambda move: board.set_of(move["dot"]) & expected, moves)))
    if alike == expected.bit_count():
        return alike
    # Another server may ring the same dots in another way.
    for count, move in enumerate(moves, start=1):
        board.play(move)
        if not lost & board.live(stopper):
            return count
    return alike


def _go_on_after_stop(step: Json, parent: Json, had: int | None) -> int | None:
    """Leaves the move with the opponent, whose clock gains nothing. Returns the time left."""
    step["to_move"] = parent["to_move"]
    step.pop("spent", None)
    if had is not None and "left" in step:
        step["spent"] = max(0, had - step["left"])
    return step.get("left") if "dot" in step else had


def _grounding(tree: Json) -> _Stop | None:
    """playdots' STOP: one side's last moves, after which the other has nothing to lose.

    The way that the overtime is written is all that a stored tree shows of its site.
    """
    steps, line, children = tree["steps"], main_line(tree), children_in(tree)
    colour = steps[line[-1]].get("colour")
    is_from_playdots = tree["facts"].get("OT", "").endswith("sec / move")
    if not is_from_playdots or not colour or recorded_lead(tree) is None:
        return None

    def is_server_dot(index: int) -> bool:
        step = steps[index]
        is_plain = index == line[-1] or (len(children[index]) == 1 and "comment" not in step)
        return is_plain and step.get("colour") == colour and "left" not in step

    moves = list(takewhile(is_server_dot, reversed(line)))[::-1]
    realms = (realm for index in moves for realm in steps[index]["realms"])
    rings = "".join(realm["ring"] for realm in realms if realm["owner"] == colour)
    ringed = re.findall("..", rings)
    if moves and (steps[moves[0]]["realms"] or steps[moves[0]]["dot"] not in ringed):
        # The player's own last move, after which the opponent pressed STOP.
        del moves[0]
    if len(moves) < 2 or Board(tree, line[-1]).closing(OPPONENT[colour])[1]:
        return None
    return _Stop(OPPONENT[colour], steps[moves[0]]["parent"], moves)


def _step_of(stop: _Stop, tree: Json) -> Json:
    board, moves = Board(tree, stop.after), [tree["steps"][index] for index in stop.moves]
    dots = "".join(move["dot"] for move in moves)
    comments = (stop.comment, *(move.get("comment") for move in moves))
    optional = {
        "comment": "\n".join(filter(None, comments)),
        "as_recorded": board.set_of(dots) != board.closing(stop.colour)[0],
    }
    return {
        "parent": stop.after,
        "kind": "stop",
        "dots": dots,
        "colour": stop.colour,
        "realms": [realm for move in moves for realm in move["realms"]],
        "score": [tree["steps"][stop.after], *moves][-1]["score"],
        "to_move": OPPONENT[stop.colour],
        **{name: value for name, value in optional.items() if value},
    }


def _renumbered(tree: Json, steps: dict[int, Json]) -> Json:
    indexes = {-1: -1} | {key: index for index, key in enumerate(steps)}
    linked = [step | {"parent": indexes[step["parent"]]} for step in steps.values()]
    set_up = {
        colour: "".join(sorted(re.findall("..", dots), key=coordinates))
        for colour, dots in tree["set_up"].items()
    }
    return tree | {"steps": linked, "set_up": set_up}
