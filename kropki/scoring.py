"""The score that decides a game, with its pools and komi."""

import re

from kropki.colours import ByColour
from kropki.options import Variant
from kropki.position import Position
from kropki.tree import Tree
from kropki.variants.count import count

_WIN_BY_SCORE = re.compile(r"([BW])\+([0-9]{1,6}(?:\.[0-9]{1,20})?)", re.IGNORECASE)
_DRAWS = ("0", "draw", "jigo")


def totals_at(position: Position, komi: float = 0) -> ByColour[float]:
    """Each side's score if the game ended here: the count on territory rules, else the captures."""
    board = position.board
    if position.options.variant is Variant.TERRITORY and board.free:
        blue, red = count(board, position.to_move).totals
    else:
        blue, red = board.score
    return ByColour(blue, red + komi)


def recorded_lead(result: str) -> float | None:
    """Blue's lead according to a value of SGF's RE, if that gives a margin or a draw."""
    if win := _WIN_BY_SCORE.fullmatch(result):
        return float(win[2]) if win[1].upper() == "B" else -float(win[2])
    return 0 if result.lower() in _DRAWS else None


def final_score(tree: Tree) -> ByColour[float] | None:
    """The score at the end of the main line that gives the recorded margin, komi included.

    None if the result has no margin, or if neither the count nor the captures give that margin.
    """
    lead = recorded_lead(tree.facts.get("RE", ""))
    if lead is None:
        return None
    last = tree.main_line()[-1]
    position = tree.position_at(last)
    captures = ByColour[float](position.board.score.blue, position.board.score.red + tree.komi)
    counted = totals_at(position, tree.komi)
    # Where both give the margin, only written pools say that there was a count.
    candidates = (captures, counted) if tree.steps[last].pools is None else (counted, captures)
    return next((each for each in candidates if round(each.blue - each.red - lead, 6) == 0), None)
