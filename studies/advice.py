"""The computer's opinion of a position."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pydantic import Field

from accounts.models import User
from games.computer import fair_play
from games.models import Game
from kropki.computer.reviewing import MAX_LINE_LENGTH, Estimate
from kropki.computer.thought import LEVELS, Candidate
from kropki.errors import GameOver
from kropki.notation import write_point
from kropki.sentences import Sentence, gettext_noop
from kropki.serial import turn_json
from runtime import process_pool
from runtime.computer import jobs, pool
from runtime.computer.availability import check_has_computer
from runtime.errors import Refusal
from runtime.json_input import Id
from studies.drafts import PositionRequest
from studies.replaying import replayed
from studies.wire import Advice, Prospects, SuggestedMove

T = TypeVar("T")

SECONDS_BY_DEPTH = (0.2, 0.8, 2.0)
"""A page asks for each depth in turn, so that it has something to show at once."""
MAX_DEPTH = len(SECONDS_BY_DEPTH) - 1
RESULT_TIMEOUT_SECONDS = 20


class AdviceRequest(PositionRequest):
    game: Id | None = None
    """The finished game that the board shows, whose own positions stay open to advice."""
    depth: int = Field(MAX_DEPTH, ge=0, le=MAX_DEPTH)


def analyse(client: str, user: User | None, request: AdviceRequest) -> Advice:
    """Returns a position's best moves and prospects. Raises `Refusal` if fair play forbids it."""
    tree, position = replayed(request.tree)
    if position.result:
        raise Refusal.from_illegal_move(GameOver())
    user_id = user.pk if user else None
    fair_play.check_not_seated(user_id)
    source = (
        Game.objects.accessible_to(user).filter(pk=request.game).first() if request.game else None
    )
    fair_play.check_position(user_id, position.board, source)
    # A record may play on past its instant win.
    if not (limited := replace(position, options=tree.options)).result:
        position = limited
    recent = tree.recent_dots(len(tree.steps) - 1)
    job = partial(jobs.think, position, recent, LEVELS[-1], komi=tree.komi)
    thought = run_in_pool(client, job, SECONDS_BY_DEPTH[request.depth])
    return {
        "moves": [_candidate_json(candidate) for candidate in thought.candidates],
        "stops": thought.stops,
        "blue": prospects(*Estimate.of(thought, position.to_move)),
        "ownership": [round(share, 2) for share in thought.ownership],
        "is_final": request.depth == MAX_DEPTH,
    }


def prospects(lead: float, win_chance: float) -> Prospects:
    return {"lead": round(lead, 1), "win_chance": round(win_chance, 2)}


def _candidate_json(candidate: Candidate) -> SuggestedMove:
    return {
        **prospects(candidate.lead, candidate.win_chance),
        "dot": write_point(candidate.move.dot),
        "line": [turn_json(turn) for turn in (candidate.move, *candidate.line)[:MAX_LINE_LENGTH]],
    }


def run_in_pool(client: str, job: Callable[[float], T], seconds: float) -> T:
    """Runs a job in the computer's pool and waits for its result. Raises `Refusal`."""
    check_has_computer()
    try:
        return pool.ask(client, job, seconds, timeout=RESULT_TIMEOUT_SECONDS)
    except pool.Busy as busy:
        raise fair_play.AdviceRefused(busy.message, busy.code) from None
    except (process_pool.ProcessFailed, TimeoutError):
        text = gettext_noop("The computer is not ready. Try again in a minute.")
        raise fair_play.AdviceRefused(Sentence(text)) from None
