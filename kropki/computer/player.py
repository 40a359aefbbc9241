"""The computer's public functions: choosing a move, and answering an offer to end the game."""

import math
import time
from collections.abc import Callable, Sequence
from random import Random

from kropki.colours import BLUE, Colour
from kropki.computer import stopping
from kropki.computer.boards import COLOURS, board_of, board_to_search
from kropki.computer.closing import line_from, move_at
from kropki.computer.core.compiling import compile_all
from kropki.computer.endings import Evaluation
from kropki.computer.levels import LEVEL_SETTINGS
from kropki.computer.network import shipped_network
from kropki.computer.search import NUM_SYMMETRIES, Budget, MoveInfo, Search, Tuning
from kropki.computer.thought import Candidate, Thought
from kropki.errors import GameOver
from kropki.grid import Point
from kropki.options import Variant
from kropki.pools import all_pools
from kropki.position import Position

MAX_CANDIDATES = 4
_OFFER_PLAYOUTS = 100
_ENDING_PLAYOUTS = 32
"""The computer proposes or resigns only after a search this long, whatever its level."""
_MOVE_OVERHEAD_SECONDS = 0.002
"""Seconds kept back for the rules engine to judge the candidates."""


def warm_up() -> None:
    """Compiles or loads the search and its network. Otherwise the first question does so."""
    compile_all()
    shipped_network()


def think(
    position: Position,
    recent: Sequence[Point],
    *,
    level: int,
    seconds: float,
    seed: int | None,
    playouts: float = math.inf,
    clock: Callable[[], float] = time.monotonic,
    komi: float = 0.0,
) -> Thought:
    """Chooses a move, at a level from 1 to 8. A game that has a result raises `GameOver`.

    `recent` is the last dots played, newest last, and may be empty. The search ends after `seconds`
    by `clock`, or after `playouts`. A seed gives the same result again unless the time runs out.
    `komi` is added to Red's score.
    """
    if position.result:
        raise GameOver
    own_komi = -komi if position.to_move is BLUE else komi
    if position.stopped:
        return _after_stop(position, own_komi)
    warm_up()
    settings, deadline = LEVEL_SETTINGS[level], clock() + seconds - _MOVE_OVERHEAD_SECONDS
    random, board = Random(seed), board_to_search(position, recent)
    tuning = Tuning(human_weight=settings.human_weight)
    search = Search(board, shipped_network(), random.randrange(NUM_SYMMETRIES), komi, tuning)
    budget = Budget(min(playouts, settings.playouts), deadline, clock)
    if settings.leans_on_priors and position.options.variant is Variant.TERRITORY:
        search.lean_on_priors(budget)
    search.run(budget)
    infos = settings.rank(search.move_infos(), random)[:MAX_CANDIDATES]
    evaluation = Evaluation.of(search, board.to_move)
    if evaluation.is_settled or evaluation.is_hopeless:
        search.run(Budget(_ENDING_PLAYOUTS, deadline, clock), early_stop=False)
        evaluation = Evaluation.of(search, board.to_move)
    is_sure, best = search.playouts >= _ENDING_PLAYOUTS, search.move_infos()[0]
    can_stop = position.options.variant is Variant.NO_TERRITORY
    thought = Thought(
        tuple(_candidate(position, search, info) for info in infos),
        wants_count=is_sure and evaluation.is_settled and not can_stop,
        resigns=is_sure and evaluation.is_hopeless,
        win_chance=best.win_chance,
        lead=best.lead,
        ownership=tuple(search.ownership.tolist()),
    )
    return _with_stop(thought, position, evaluation, own_komi) if can_stop else thought


def accepts_count(
    position: Position, recent: Sequence[Point], colour: Colour, *, seconds: float
) -> bool:
    """Whether the computer, playing `colour`, agrees to end now. Either side may be to move."""
    if not position.board.free:
        return True
    warm_up()
    # One symmetry, so that asking again and again gains nothing.
    search = Search(board_of(position, recent), shipped_network())
    search.run(Budget(_OFFER_PLAYOUTS, time.monotonic() + seconds))
    return Evaluation.of(search, COLOURS.index(colour)).is_end_fair


def _candidate(position: Position, search: Search, info: MoveInfo) -> Candidate:
    move = move_at(position, search.board, info.point)
    line = line_from(position.after(move), search.line_after(info.edge))
    return Candidate(move, info.win_chance, info.lead, line)


def _with_stop(thought: Thought, position: Position, now: Evaluation, own_komi: float) -> Thought:
    """Presses STOP if that wins whatever the opponent does, or if nothing is left to play for."""
    if now.is_decided or stopping.most_kept(position) + own_komi > 0:
        lead = stopping.lead_after_stop(position) + own_komi
        if lead > 0:
            return thought._replace(stops=True, win_chance=1.0, lead=max(lead, thought.lead))
        if now.is_decided and lead >= now.present_lead:
            return thought._replace(stops=True, win_chance=_chance_with(lead), lead=lead)
    return thought


def _after_stop(position: Position, own_komi: float) -> Thought:
    """Takes all that can be taken from an opponent who has stopped, and then stops too."""
    mover, board, grid = position.to_move, position.board, position.board.grid
    moves, end = stopping.best_last_turn(position)
    lead = stopping.lead_of(mover, end.board) + own_komi
    safe = board.free & ~all_pools(grid, board.live(mover.opponent))
    first, *line = moves or [position.judge_move(mover, grid.points(safe or board.free)[0])]
    blue, red = end.board.held
    points = (grid.bit(Point(x, y)) for y in range(grid.height) for x in range(grid.width))
    return Thought(
        (Candidate(first, _chance_with(lead), lead, tuple(line)),),
        wants_count=False,
        resigns=False,
        stops=not moves,
        win_chance=_chance_with(lead),
        lead=lead,
        ownership=tuple(float(bool(point & blue) - bool(point & red)) for point in points),
    )


def _chance_with(final_lead: float) -> float:
    return (final_lead > 0) + (final_lead == 0) / 2
