"""Tells a player who tries again at a mistake how their turn compares."""

from functools import partial
from http import HTTPStatus
from typing import Self

from pydantic import model_validator

from games.computer import fair_play
from games.history.trees import tree_of
from games.models import Game
from games.play.choice import Choice
from kropki.computer.reviewing import Estimate, Loss
from kropki.position import Position, Turn
from kropki.sentences import Sentence, gettext_noop
from kropki.serial import turn_in
from runtime.errors import Refusal
from runtime.json_input import Count, StrictModel
from studies import advice
from studies.models import Review
from studies.reviews.pooled import examiner_for
from studies.reviews.services import check_may_see
from studies.reviews.stages import positions_at, stages_of
from studies.wire import Grade, Verdict

# Shares of what the game's own turn lost.
MAX_GOOD_SHARE = 0.25
MAX_BETTER_SHARE = 0.75


class Attempt(StrictModel):
    move: Count
    """The number of the mistake."""
    choice: Choice | None = None
    stop: bool = False

    @model_validator(mode="after")
    def _has_one_turn(self) -> Self:
        if self.stop == bool(self.choice):
            raise ValueError("give either a choice or stop")
        return self

    def judged(self, position: Position) -> Turn:
        colour = position.to_move
        return self.choice.judged(position, colour) if self.choice else position.judge_stop(colour)


def grade(client: str, game: Game, user_id: int | None, attempt: Attempt) -> Grade:
    """Returns a verdict, and the player's prospects after each of the three turns.

    All three are searched now, since the stored figures may be those of an earlier network.
    """
    check_may_see(game, user_id)
    better = _better_turn(game, attempt.move)
    tree = tree_of(game)
    stage, played = next(
        (each, each.turn) for each in stages_of(tree) if each.turn and each.number == attempt.move
    )
    [(position, recent)] = positions_at(tree, [stage])
    fair_play.check_record(user_id, game, tree)
    fair_play.check_position(user_id, position.board, game)
    tried = attempt.judged(position)
    reviewer = examiner_for(tree, partial(advice.run_in_pool, client))
    estimates = {
        turn: reviewer.analyse_after(turn, position, recent).estimate
        for turn in {tried, played, better}
    }
    seen = {
        turn: advice.prospects(*each.seen_by(played.colour)) for turn, each in estimates.items()
    }
    verdict = verdict_on(tried, played, better, estimates)
    return Grade(verdict=verdict, tried=seen[tried], played=seen[played], best=seen[better])


def verdict_on(tried: Turn, played: Turn, best: Turn, estimates: dict[Turn, Estimate]) -> Verdict:
    if tried in (best, played):
        return "best" if tried == best else "played"
    own, in_game = (
        Loss.between(estimates[best], estimates[turn], turn.colour) for turn in (tried, played)
    )
    if own.severity <= MAX_GOOD_SHARE * in_game.severity and not own.is_mistake:
        return "good"
    return "better" if own.severity <= MAX_BETTER_SHARE * in_game.severity else "no-better"


def _better_turn(game: Game, number: int) -> Turn:
    review = Review.objects.filter(game=game, task_id=None).first()
    for mistake in review.mistakes if review else ():
        if (
            mistake["move"] == number
            and mistake["better"]
            and (turn := turn_in(mistake["line"][0]))
        ):
            return turn
    text = gettext_noop("The review has nothing to try again at this move.")
    raise Refusal(Sentence(text), status=HTTPStatus.NOT_FOUND)
