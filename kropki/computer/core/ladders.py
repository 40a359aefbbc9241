"""Ladders: chases in which every move threatens a capture. One that reaches the edge fails."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    EMPTY,
    NOBODY,
    NOWHERE,
    Board,
    copy_board,
    holder,
)
from kropki.computer.core.catches import SMALLEST_CAPTURE, threat_to
from kropki.computer.core.compiling import compiled
from kropki.computer.core.moves import play

NO_LADDER, CHASE_FAILS, ESCAPE_FAILS, ESCAPES, CHASE_WINS = range(5)


@compiled
def _can_strike_back(board: Board, dot: int) -> bool:
    """Whether the player to move can capture an enemy dot next to `dot`."""
    enemy = 1 - board.to_move
    for step in AROUND:
        near = dot + step
        if board.colour[near] == enemy and threat_to(board, enemy, near) >= SMALLEST_CAPTURE:
            return True
    return False


@compiled
def _widest_way_out(board: Board, dot: int) -> int:
    """The free point beside a fleeing dot from which it would have the most room."""
    best, most = NOWHERE, -1
    for step in BESIDE:
        way = dot + step
        if board.colour[way] == EMPTY:
            room = 4 * (board.line[way] == 0)
            for onward in BESIDE:
                room += board.colour[way + onward] != board.to_move
            if room > most:
                best, most = way, room
    return best


@compiled
def _is_run_down(board: Board, prey: int) -> bool:
    """Plays out the flight of the player to move, and says whether it ends in capture."""
    runner, head = board.to_move, prey
    while holder(board, prey) == runner:
        if threat_to(board, runner, prey) < SMALLEST_CAPTURE or _can_strike_back(board, head):
            return False
        head = board.gate[1 - runner, prey]
        play(board, head)
        if threat_to(board, runner, prey) >= SMALLEST_CAPTURE:
            return True
        block = _widest_way_out(board, head)
        if block == NOWHERE:
            break
        play(board, block)
    return holder(board, prey) != runner


@compiled
def read_ladder(board: Board, scratch: Board, point: int) -> int:
    """What comes of fleeing by a free point, or else of starting a chase from it."""
    mover, verdict = board.to_move, NO_LADDER
    if board.pool[point] != NOBODY:
        return verdict
    for step in BESIDE:
        dot = point + step
        if board.colour[dot] == mover and board.gate[1 - mover, dot] == point:
            if board.catch[1 - mover, point] >= SMALLEST_CAPTURE:
                copy_board(scratch, board)
                return ESCAPE_FAILS if _is_run_down(scratch, dot) else ESCAPES
        elif board.status[dot] == 8 * (1 - mover) + 2 and board.pool[dot] != mover:
            copy_board(scratch, board)
            play(scratch, point)
            verdict = max(verdict, CHASE_WINS if _is_run_down(scratch, dot) else CHASE_FAILS)
    return verdict
