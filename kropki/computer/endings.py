"""When to count and when to resign, judged from a search's forecast."""

from kropki.computer.core.board import BLUE, counted_lead
from kropki.computer.core.forecast import unrest
from kropki.computer.search import Search

_FEWEST_PLAYOUTS = 8
_FEWEST_PLAYOUTS_TO_RESIGN = 100


def _share_in_play(search: Search) -> float:
    board = search.board
    return unrest(search.forecast, board) / (board.width * board.height)


def _leads(search: Search, side: int) -> tuple[int, float]:
    """A player's lead by the count, and by playing on."""
    counted = counted_lead(search.board)
    expected = search.expected_lead
    return (
        counted if side == BLUE else -counted,
        expected if side == search.board.to_move else -expected,
    )


def is_count_fair(search: Search, side: int) -> bool:
    """Whether little is left to play for, and the count costs a player nothing that matters."""
    counted, expected = _leads(search, side)
    if _share_in_play(search) > 0.03:
        return False
    return counted > 0 or expected + search.spread < max(counted + 1.5, 0.0)


def is_settled(search: Search) -> bool:
    """Whether the player to move should propose the count."""
    board = search.board
    if board.free == board.room:
        return True
    counted, expected = _leads(search, board.to_move)
    is_quiet = _share_in_play(search) < 0.01 and abs(counted - expected) < 1
    return (
        search.forecast.playouts >= _FEWEST_PLAYOUTS
        and is_quiet
        and is_count_fair(search, board.to_move)
    )


def is_hopeless(search: Search) -> bool:
    return False
