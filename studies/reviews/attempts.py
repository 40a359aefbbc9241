"""Tells a player who tries again at a mistake how their turn compares."""

from functools import partial
from http import HTTPStatus
from typing import Literal, Self

from pydantic import model_validator

from games.computer import fair_play
from games.history.trees import tree_of
from games.models import Game
from games.play.commands import Choice
from kropki.computer.reviewing import Estimate, Loss
from kropki.position import Position, Turn
from kropki.sentences import Sentence, gettext_noop
from kropki.serial import Json, turn_in
from runtime.computer import pool
from runtime.errors import Refusal
from runtime.json_input import Count, StrictModel
from studies import advice
from studies.models import Review
from studies.reviews.pooled import EXAMINATION_PLAYOUTS, reviewer_for
from studies.reviews.services import check_may_see
from studies.reviews.stages import positions_at, stages_of

# Shares of what the game's own turn lost.
MAX_GOOD_SHARE = 0.25
MAX_BETTER_SHARE = 0.75

Verdict = Literal["best", "good", "better", "no-better", "played"]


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


def grade(client: pool.Client, game: Game, user_id: int | None, attempt: Attempt) -> Json:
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
    turns = {"tried": attempt.judged(position), "played": played, "best": better}
    reviewer = reviewer_for(tree, EXAMINATION_PLAYOUTS, partial(advice.run_in_pool, client))
    estimates = {
        turn: reviewer.analyse_after(turn, position, recent).estimate
        for turn in set(turns.values())
    }
    figures = {name: estimates[turn].seen_by(played.colour) for name, turn in turns.items()}
    return {"verdict": verdict_on(turns["tried"], played, better, estimates)} | {
        name: {"lead": round(lead, 1), "win_chance": round(win_chance, 2)}
        for name, (lead, win_chance) in figures.items()
    }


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
