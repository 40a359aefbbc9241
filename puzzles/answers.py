"""What the puzzle's board asks the server, and is told."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from kropki.position import Turn
from kropki.puzzles import judging
from kropki.puzzles.puzzle import MAX_DEPTH
from kropki.tree_json import step_json
from kropki.tree_wire import StepJson
from puzzles.models import Puzzle
from puzzles.wire import PuzzleAnswer
from runtime.json_input import StrictModel


class Question(StrictModel):
    moves: list[Annotated[str, Field(max_length=1000)]] = Field([], max_length=MAX_DEPTH)
    """Blue's turns so far, as `judging.judge` reads them."""
    asks_for: Literal["verdict", "hint", "solution"] = "verdict"
    is_clean: bool = False
    """Whether this attempt has had no mistake and no help."""


def answer(puzzle: Puzzle, question: Question) -> PuzzleAnswer:
    """Returns the verdict on the moves, or "shown", and the steps that follow them.

    Raises `IllegalMove` for moves that cannot be played, or that go on after the end.
    """
    if question.asks_for == "verdict" and not question.moves:
        raise ValueError("there is no move to judge")
    verdict = judging.judge(puzzle.problem, question.moves)
    if question.asks_for == "verdict":
        return {"status": verdict.status, "steps": _steps(puzzle, verdict.played, verdict.answer)}
    done = verdict.played + verdict.answer
    if question.asks_for == "hint":
        shown: Sequence[Turn] = [judging.hint(puzzle.problem, question.moves)]
    else:
        shown = judging.solution(puzzle.problem, question.moves)[len(done) :]
    return {"status": "shown", "steps": _steps(puzzle, done, shown)}


def _steps(puzzle: Puzzle, before: Sequence[Turn], turns: Sequence[Turn]) -> list[StepJson]:
    tree, position = puzzle.problem.tree, puzzle.problem.position
    for parent, turn in enumerate([*before, *turns]):
        position = position.after(turn)
        tree.add(parent, turn, position)
    return [step_json(step) for step in tree.steps[1 + len(before) :]]
