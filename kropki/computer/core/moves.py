"""Playing a dot, and deciding what to close with it.

Closing costs no move but wastes the pool's free points, which count half a dot each. So a pool is
closed only when it has none, or when the enemy could break it with the next dot.
"""

from kropki.computer.core.board import (
    AROUND,
    BLUE,
    EMPTY,
    NOWHERE,
    POINTS,
    RED,
    Board,
    paint,
    tally,
)
from kropki.computer.core.catches import NO_CATCH, assess_around, reassess
from kropki.computer.core.chains import (
    completes_ring,
    gaps,
    is_one_of_two,
    join_groups,
    name_string,
    snuggest_gap,
    take_liberty,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.realms import close_region
from kropki.computer.core.regions import (
    FUTILE,
    LEANING,
    SOUND,
    count_in_region,
    flood,
    footing,
)
from kropki.computer.core.survey import survey_pools


@compiled
def _claim_pools(board: Board, colour: int, dot: int) -> int:
    """Returns how far from the dot the change can be felt."""
    found, is_tangled, reach = gaps(board, colour, dot), False, 0
    first = snuggest_gap(board, colour, dot, found)
    for turn in range(0, 8, 2):
        bearing = first + turn & 7
        seed = dot + AROUND[bearing]
        if not found >> bearing & 1 or board.colour[seed] == colour:
            continue
        size = flood(board, colour, seed)
        if not size:
            continue
        stands, reach = footing(board, colour, size), max(reach, size + 2)
        if stands == SOUND:
            for index in range(size):
                point = board.region[index]
                tally(board, point, -1)
                board.pool[point] = colour
                tally(board, point, 1)
        elif stands != FUTILE:
            is_tangled = True
        if stands == LEANING or (stands == SOUND and not count_in_region(board, EMPTY, size)):
            close_region(board, colour, size)
        if stands == SOUND and is_one_of_two(found):
            break
    if is_tangled:
        survey_pools(board)
    return reach


@compiled
def _close_endangered(board: Board, colour: int) -> None:
    enemy, index = 1 - colour, 1
    while index <= board.catches[enemy, 0]:
        point = board.catches[enemy, index]
        inside = board.leans_on[enemy, point]
        index += 1
        is_danger = inside != NOWHERE and board.catch[enemy, point] != NO_CATCH
        if is_danger and close_region(board, colour, flood(board, colour, inside)):
            reassess(board, BLUE, inside, POINTS)
            reassess(board, RED, inside, POINTS)
            index = 1


@compiled
def play(board: Board, dot: int) -> None:
    colour = board.to_move
    is_ring = board.pool[dot] != colour and completes_ring(board, colour, dot)
    board.turn += 1
    board.dot[dot], board.placed_at[dot] = colour, board.turn
    paint(board, dot, colour)
    board.catch[BLUE, dot] = board.catch[RED, dot] = NO_CATCH
    take_liberty(board, dot)
    name_string(board, dot)
    for index in range(join_groups(board, dot)):
        assess_around(board, colour, board.queue[index])
    reach = _claim_pools(board, colour, dot) if is_ring else 0
    for side in (BLUE, RED):
        if is_ring or board.gate[side, dot] != NOWHERE:
            reassess(board, side, dot, reach)
    _close_endangered(board, colour)
    board.to_move, board.last, board.before_last = 1 - colour, dot, board.last


@compiled
def close_overdue(board: Board, colour: int, full_too: bool) -> None:
    """Closes what `play` does not look for: pools whose walls are cut off, and those that filled.

    Unlike the count, a full board gives nothing for a dot that was left unclosed (T5).
    """
    before = board.closed_count
    for index in range(board.width * board.height):
        point = board.points[index]
        if board.colour[point] != 1 - colour or board.string[point] != point:
            continue
        size = flood(board, colour, point)
        is_contested = board.pool[point] != colour
        if is_contested or (full_too and not count_in_region(board, EMPTY, size)):
            close_region(board, colour, size)
    if board.closed_count > before:
        survey_pools(board)
