"""Judges moves on a board that is not a stored game. Each request brings its line of moves."""

from dataclasses import replace

from games.play.choice import Choice
from kropki import Colour, Variant
from kropki.position import Position, SetUpChange, Turn
from kropki.serial import count_json, hints_json
from kropki.tree_json import step_json
from kropki.variants.count import count
from studies.drafts import DraftSetUp, PositionRequest
from studies.leads import lead_at
from studies.replaying import replayed
from studies.wire import Ruling


class JudgeRequest(PositionRequest):
    choice: Choice | None = None
    stop: Colour | None = None
    set_up: DraftSetUp | None = None


def judge(request: JudgeRequest) -> Ruling:
    """Returns the requested step, if any, with the hints, count and lead after it."""
    tree, position = replayed(request.tree)
    position = replace(position, options=tree.options)
    change = _change(request, position)
    position = position.after(change) if change else position
    ruling: Ruling = {
        "hints": hints_json(position) if tree.options.variant is Variant.TERRITORY else None,
        "count": count_json(count(position.board, position.to_move)),
        "lead": lead_at(position, tree.komi),
    }
    if request.choice or request.stop or request.set_up:
        ruling["step"] = step_json(tree.steps[tree.add(len(tree.steps) - 1, change, position)])
    return ruling


def _change(request: JudgeRequest, position: Position) -> Turn | SetUpChange | None:
    if request.set_up:
        return _without_unchanged_points(request.set_up.judged_set_up(position), position)
    if request.choice:
        return request.choice.judged(position, position.to_move)
    return position.judge_stop(request.stop) if request.stop else None


def _without_unchanged_points(change: SetUpChange, position: Position) -> SetUpChange | None:
    """Drops the points that a set-up would not change. None if it changes nothing at all."""
    grid, had = position.board.grid, position.board.dots
    change = change._replace(
        blue=tuple(point for point in change.blue if not grid.bit(point) & had.blue),
        red=tuple(point for point in change.red if not grid.bit(point) & had.red),
        empty=tuple(point for point in change.empty if grid.bit(point) & (had.blue | had.red)),
    )
    changes_nothing = (
        not (change.blue or change.red or change.empty) and change.to_move is position.to_move
    )
    return None if changes_nothing else change
