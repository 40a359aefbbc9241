"""Moves that a player has chosen ahead, each in answer to one that they expect."""

from games.models import PrivateBoard
from games.play import turns
from games.play.choice import Choice
from games.play.locking import LockedGame
from games.play.refusals import GameRefusal
from kropki import IllegalMove, Point, Variant
from kropki.notation import write_point, write_points
from kropki.position import Move, Position

MAX_LINES = 20
MAX_MOVES_IN_LINE = 40

Line = list[str]


def with_line(lines: list[Line], position: Position, moves: list[str]) -> list[Line]:
    """Adds a line, in place of those that it extends or that answer the same moves differently.

    Raises `IllegalMove` or `Refusal`.
    """
    if not 2 <= len(moves) <= MAX_MOVES_IN_LINE or len(moves) % 2:
        raise GameRefusal("bad-line", count=MAX_MOVES_IN_LINE)
    line = []
    for text in moves:
        move = Choice(move=text).judged(position, position.to_move)
        line.append(_text_of(move, position))
        position = position.after(move)
    if any(each[: len(line)] == line for each in lines):
        return lines
    kept = [each for each in lines if _branches_at_a_guess(each, line)]
    if len(kept) >= MAX_LINES:
        raise GameRefusal("too-many-lines", count=MAX_LINES)
    return [*kept, line]


def answer(locked: LockedGame, position_seq: int, played: Move) -> None:
    """Plays the answers that wait for this move, which was made in that position, and for those."""
    while locked.game.is_correspondence and (colour := locked.state.to_move):
        board = PrivateBoard.objects.filter(game=locked.game, colour=colour).first()
        text = _text_of(played, locked.state.position)
        lines = [each for each in board.lines_at(position_seq) if each[0] == text] if board else []
        if not (board and lines):
            return
        position_seq = locked.state.position_seq
        try:
            played = turns.move(locked, colour, Choice(move=lines[0][1]))
        except IllegalMove:
            # A rule has been corrected since the line was stored. The opponent's move must stand.
            return
        board.lines = [each[2:] for each in lines if len(each) > 2]
        board.position_seq = locked.state.position_seq
        board.save(update_fields=["lines", "position_seq"])


def _branches_at_a_guess(one: Line, other: Line) -> bool:
    """Whether two lines first differ in a move of the opponent's, so that both can be kept."""
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, 1) % 2 == 0


def _text_of(move: Move, position: Position) -> str:
    """Writes a move so that it reads the same wherever its rings were begun, and in any order."""
    rings = move.own_rings if position.options.variant is Variant.TERRITORY else ()
    return ".".join([write_point(move.dot), *sorted(_ring_text(list(ring)) for ring in rings)])


def _ring_text(dots: list[Point]) -> str:
    first = dots.index(min(dots))
    ring = [*dots[first:], *dots[: first + 1]]
    return write_points(min(ring, ring[::-1]))
