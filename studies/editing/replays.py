"""Judges an operation's steps. A child process imports this, without models.

Each function takes `seconds` last, and raises `TimeoutError` after them.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from kropki import Colour, IllegalMove
from kropki.board import Board
from kropki.colours import ByColour
from kropki.position import Move, Position, SetUpChange, Stop, Turn
from kropki.rings import Ring
from kropki.serial import Json, realms_in, realms_json
from kropki.tree import Step
from kropki.tree_json import step_from_json, tree_from_json
from kropki.variants.count import count
from studies.drafts import timer
from studies.editing.operations import KeyedStep
from studies.rows import Line, Row

CHECKPOINT_INTERVAL = 32


class Judged(NamedTuple):
    rows: list[Row]
    checkpoints: dict[str, Json | None]


def added(line: Line, steps: Sequence[KeyedStep], seconds: float) -> Judged:
    """The rows of new steps at the end of a line. Raises `IllegalMove` or `ValueError`."""
    check_time = timer(seconds)
    start, checkpoints = _end_of(line, check_time)
    keys, positions, rows = {-1: line.steps[-1][0]}, {-1: start}, []
    for index, draft in enumerate(steps):
        check_time()
        if draft.parent not in keys:
            raise ValueError(f"step {index} must follow an earlier one")
        step, positions[index] = draft.replayed(positions[draft.parent])
        keys[index] = draft.key
        rows.append(row := Row.of(draft.key, keys[draft.parent], step))
        if draft.is_right:
            row.notes["is_right"] = True
    if len(set(keys.values())) < len(keys):
        raise ValueError("each step needs a key of its own")
    return Judged(rows, checkpoints)


def corrected(
    line: Line, draft: KeyedStep, branch: Sequence[Row], later: Sequence[KeyedStep], seconds: float
) -> Judged:
    """A branch's rows once its first has another step. `line` leads to that row's parent."""
    check_time = timer(seconds)
    start, checkpoints = _end_of(line, check_time)
    rows = rejudged(start, draft, branch, {each.key: each for each in later}, check_time)
    return Judged(rows, checkpoints | {row.key: None for row in branch})


def rejudged(
    start: Position,
    draft: KeyedStep,
    branch: Sequence[Row],
    earlier: Mapping[str, KeyedStep],
    check_time: Callable[[], None],
) -> list[Row]:
    """A move that has become illegal leaves an empty step, which keeps its notes and its sequel."""
    top = branch[0]
    step, reached = draft.replayed(start)
    positions, rows = {top.key: reached}, [_with_step(top, step)]
    for row in branch[1:]:
        check_time()
        before, step = positions[row.parent], step_from_json(row.step_json(-1))
        if (old := earlier.get(row.key)) and _may_have_been(row, old):
            with suppress(IllegalMove):
                step = old.replayed(before)[0]
        change = _what_is_legal(before, step)
        reached = positions[row.key] = before.after(change) if change else before
        pools = None if step.pools is None else count(reached.board, reached.to_move).pools
        left, spent = (step.left, step.spent) if change else (None, None)
        step = Step.to(reached, -1, change)._replace(pools=pools, left=left, spent=spent)
        rows.append(_with_step(row, step))
    return rows


def _may_have_been(row: Row, old: KeyedStep) -> bool:
    """A correction leaves gaps and opens rings. Any other difference is someone's later edit."""
    return "kind" not in row.step or row.step.get("dot") == old.dot


def _with_step(row: Row, step: Step) -> Row:
    return row._replace(step=Row.of(row.key, row.parent, step).step)


def _what_is_legal(position: Position, step: Step) -> Turn | SetUpChange | None:
    with suppress(IllegalMove):
        if step.set_up:
            return position.judge_set_up(*step.set_up[:4])
        if isinstance(step.turn, Stop):
            colour, dots, _, as_recorded = step.turn
            return (
                position.judge_recorded_stop(colour, dots)
                if as_recorded
                else position.judge_stop(colour)
            )
        if step.turn:
            return _with_legal_rings(position, step.turn)
    return None


def _with_legal_rings(position: Position, move: Move) -> Move:
    judged = position.judge_recorded(move.colour, move.dot, ())
    kept: list[Ring] = []
    for ring in move.own_rings:
        with suppress(IllegalMove):
            judged = position.judge_recorded(move.colour, move.dot, [*kept, ring])
            kept.append(ring)
    return judged


def _end_of(line: Line, check_time: Callable[[], None]) -> tuple[Position, dict[str, Json | None]]:
    """The position at a line's end, and new checkpoints that shorten the way there."""
    first = {"parent": -1, **line.steps[0][1]}
    position = tree_from_json({**line.heading, "steps": [first]}).opening
    if line.checkpoint:
        position = _restored(position, line.checkpoint)
    checkpoints: dict[str, Json | None] = {}
    for distance, (key, step) in enumerate(line.steps[1:], 1):
        check_time()
        if change := step_from_json({"parent": -1, **step}).change:
            position = position.after(change)
        if distance % CHECKPOINT_INTERVAL == 0:
            checkpoints[key] = _checkpoint(position)
    return position, checkpoints


def _checkpoint(position: Position) -> Json:
    board = position.board
    realms = tuple(placed.realm for placed in (*board.covered, *board.outermost))
    return {
        "dots": [f"{dots:x}" for dots in board.dots],
        "realms": realms_json(realms),
        "to_move": position.to_move,
        "stopped": position.stopped,
    }


def _restored(opening: Position, checkpoint: Json) -> Position:
    dots = ByColour(*(int(each, 16) for each in checkpoint["dots"]))
    board = Board(opening.board.grid, dots).with_realms(realms_in(checkpoint["realms"]))
    stopped = tuple(map(Colour, checkpoint["stopped"]))
    return Position(opening.options, board, Colour(checkpoint["to_move"]), stopped)
