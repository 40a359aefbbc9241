"""Ladders: chases in which every move threatens a capture. One that reaches the edge fails."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    EMPTY,
    NO_POINT,
    NOBODY,
    Board,
    copy_board,
    owner_of,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.moves import play
from kropki.computer.core.threats import MIN_CAPTURE_CLASS, threat_to

NO_LADDER, CHASE_FAILS, ESCAPE_FAILS, ESCAPES, CHASE_WINS = range(5)


@compiled
def _can_counter_capture(board: Board, dot: int) -> bool:
    """Whether the player to move can capture an enemy dot next to `dot`."""
    enemy = 1 - board.to_move
    for step in AROUND:
        near = dot + step
        if board.colour[near] == enemy and threat_to(board, enemy, near) >= MIN_CAPTURE_CLASS:
            return True
    return False


@compiled
def _best_escape_point(board: Board, dot: int) -> int:
    """Returns the free point beside a fleeing dot that would give it the most liberties."""
    best, max_liberties = NO_POINT, -1
    for step in BESIDE:
        way = dot + step
        if board.colour[way] == EMPTY:
            liberties = 4 * (board.line[way] == 0)
            for onward in BESIDE:
                liberties += board.colour[way + onward] != board.to_move
            if liberties > max_liberties:
                best, max_liberties = way, liberties
    return best


@compiled
def _is_ladder_captured(board: Board, prey: int) -> bool:
    """Whether `prey` is captured though its owner, who is to move, flees. Changes the board."""
    defender, head = board.to_move, prey
    while owner_of(board, prey) == defender:
        if threat_to(board, defender, prey) < MIN_CAPTURE_CLASS or _can_counter_capture(
            board, head
        ):
            return False
        head = board.covering_threat[1 - defender, prey]
        play(board, head)
        if threat_to(board, defender, prey) >= MIN_CAPTURE_CLASS:
            return True
        block = _best_escape_point(board, head)
        if block == NO_POINT:
            break
        play(board, block)
    return owner_of(board, prey) != defender


@compiled
def read_ladder(board: Board, scratch: Board, point: int) -> int:
    """Returns the outcome of the ladder that a move at `point` would flee from or start.

    It is one of `NO_LADDER`, `CHASE_FAILS`, `ESCAPE_FAILS`, `ESCAPES` and `CHASE_WINS`.
    """
    mover, outcome = board.to_move, NO_LADDER
    if board.pool[point] != NOBODY:
        return outcome
    for step in BESIDE:
        dot = point + step
        if board.colour[dot] == mover and board.covering_threat[1 - mover, dot] == point:
            if board.threat[1 - mover, point] >= MIN_CAPTURE_CLASS:
                copy_board(scratch, board)
                return ESCAPE_FAILS if _is_ladder_captured(scratch, dot) else ESCAPES
        elif board.status[dot] == 8 * (1 - mover) + 2 and board.pool[dot] != mover:
            copy_board(scratch, board)
            play(scratch, point)
            outcome = max(outcome, CHASE_WINS if _is_ladder_captured(scratch, dot) else CHASE_FAILS)
    return outcome
