"""The computer's opinion of a position."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from games.computer import fair_play, jobs, pool
from games.models import Game
from games.rules.permissions import check_computer_plays
from kropki import Colour, Point
from kropki.computer.thought import LEVELS
from kropki.errors import GameOver
from kropki.position import Move, Position
from kropki.sentences import Sentence, gettext_noop
from kropki.serial import Json, turn_json
from kropki.tree import ROOT, Tree
from runtime import process_pool

T = TypeVar("T")

SUGGESTION_SECONDS = 2.0
RESULT_TIMEOUT_SECONDS = 20


def suggest(
    client: pool.Client, tree: Tree, position: Position, user_id: int | None, source: Game | None
) -> list[Json]:
    """Returns the computer's best moves in `position`, which follows the tree's last step.

    `source` is the game that the board was showing. Raises `Refusal` if fair play forbids advice.
    """
    check_computer_plays(tree.options.variant)
    if position.result:
        raise GameOver
    fair_play.check_not_seated(user_id)
    fair_play.check_position(user_id, position.board, source)
    recent = recent_dots(tree, len(tree.steps) - 1)
    thought = run_in_pool(
        client, partial(jobs.think, position, recent, LEVELS[-1]), SUGGESTION_SECONDS
    )
    komi = tree.komi if position.to_move is Colour.RED else -tree.komi
    candidates = (candidate.given(komi, thought.spread) for candidate in thought.candidates)
    return [
        {**turn_json(move), "win_chance": round(chance, 2), "lead": round(lead, 1)}
        for move, chance, lead in candidates
    ]


def recent_dots(tree: Tree, index: int) -> list[Point]:
    """The dots played up to a step, newest last. A set-up step may have erased earlier ones."""
    dots = []
    while index != ROOT and not (step := tree.steps[index]).set_up:
        if isinstance(step.turn, Move):
            dots.append(step.turn.dot)
        index = step.parent
    return dots[::-1]


def run_in_pool(client: pool.Client, job: Callable[[float], T], seconds: float) -> T:
    """Runs a job in the computer's pool and waits for its result. Raises `AdviceRefused`."""
    try:
        return pool.submit(client, job, seconds).result(RESULT_TIMEOUT_SECONDS)
    except pool.Busy as busy:
        raise fair_play.AdviceRefused(busy.message) from None
    except (process_pool.ProcessFailed, TimeoutError):
        text = gettext_noop("The computer is not ready. Try again in a minute.")
        raise fair_play.AdviceRefused(Sentence(text)) from None
