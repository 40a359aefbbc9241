"""The rules, for a board that is not a stored game. Each question brings its own line of moves."""

from dataclasses import replace

from pydantic import BaseModel

from games.play.commands import Choice
from kropki import Colour, Variant
from kropki.position import Position, Turn
from kropki.serial import Json, count_json, hints_json
from kropki.tree_json import step_json
from kropki.variants.count import count
from studies.drafts import Draft
from studies.replaying import replayed


class Question(BaseModel):
    tree: Draft
    """It asks about the position after the last step."""
    choice: Choice | None = None
    stop: Colour | None = None


def answer(question: Question) -> Json:
    """The new step if a turn was asked for, and what there is to show of the position then."""
    tree, position = replayed(question.tree)
    position = replace(position, options=tree.options)
    found: Json = {}
    if turn := _turn(question, position):
        position = position.after(turn)
        found["step"] = step_json(tree.steps[tree.add(len(tree.steps) - 1, turn, position)])
    is_territory = tree.options.variant is Variant.TERRITORY
    return found | {
        "hints": hints_json(position) if is_territory else None,
        "count": count_json(count(position.board, position.to_move)),
    }


def _turn(question: Question, position: Position) -> Turn | None:
    if question.choice:
        return question.choice.judged(position, position.to_move)
    return position.judge_stop(question.stop) if question.stop else None
