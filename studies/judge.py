"""The rules, for a board that is not a stored game. Each question brings its own line of moves."""

from dataclasses import replace

from pydantic import BaseModel

from games.play.commands import Choice
from kropki import Colour, Variant
from kropki.position import Position, SetUpChange, Turn
from kropki.serial import Json, count_json, hints_json
from kropki.tree_json import step_json
from kropki.variants.count import count
from studies.drafts import Draft, DraftSetUp
from studies.leads import lead_at
from studies.replaying import replayed


class Question(BaseModel):
    tree: Draft
    """It asks about the position after the last step."""
    choice: Choice | None = None
    stop: Colour | None = None
    set_up: DraftSetUp | None = None


def answer(question: Question) -> Json:
    """The new step if one was asked for, and what there is to show of the position then."""
    tree, position = replayed(question.tree)
    position = replace(position, options=tree.options)
    found: Json = {}
    if question.choice or question.stop or question.set_up:
        change = _change(question, position)
        position = position.after(change) if change else position
        found["step"] = step_json(tree.steps[tree.add(len(tree.steps) - 1, change, position)])
    is_territory = tree.options.variant is Variant.TERRITORY
    return found | {
        "hints": hints_json(position) if is_territory else None,
        "count": count_json(count(position.board, position.to_move)),
        "lead": lead_at(position, tree.komi),
    }


def _change(question: Question, position: Position) -> Turn | SetUpChange | None:
    if question.set_up:
        return _without_idle_points(question.set_up.judged_set_up(position), position)
    if question.choice:
        return question.choice.judged(position, position.to_move)
    return position.judge_stop(question.stop) if question.stop else None


def _without_idle_points(change: SetUpChange, position: Position) -> SetUpChange | None:
    """Leaves out the points that are already so. None if the set-up changes nothing at all."""
    grid, had = position.board.grid, position.board.dots
    change = change._replace(
        blue=tuple(point for point in change.blue if not grid.bit(point) & had.blue),
        red=tuple(point for point in change.red if not grid.bit(point) & had.red),
        empty=tuple(point for point in change.empty if grid.bit(point) & (had.blue | had.red)),
    )
    is_idle = not (change.blue or change.red or change.empty) and change.to_move is position.to_move
    return None if is_idle else change
