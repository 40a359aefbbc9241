"""The referee of closing, on territory rules."""

from kropki.colours import BLUE, RED, Colour
from kropki.grid import Point
from kropki.position import Move, Position, Turn
from kropki.puzzles.referees.base import Answer, Referee, Status
from kropki.variants.hints import every_closable_dot, hints


class ClosingReferee(Referee):
    def answer(self, position: Position, turn: Turn, left: int) -> Answer:
        reply, lead = best_reply(position.after(turn))
        return Answer(Status.SOLVED) if lead >= self.goal.amount else Answer(Status.WRONG, (reply,))

    def turns(self, position: Position) -> list[Turn]:
        board = position.board
        return [closing_all(position, BLUE, dot) for dot in board.grid.points(board.free)]


def closing_all(position: Position, colour: Colour, dot: Point) -> Move:
    """The move that closes all it can. No choice of rings gives a greater lead at once."""
    return position.judge_move(colour, dot, enclose=every_closable_dot(position.board, colour, dot))


def best_reply(position: Position) -> tuple[Move, int]:
    """Returns the move of Red's that leaves Blue the least lead, and that lead."""
    board = position.board
    # All other dots close the same rings, so one stands for them: where Blue would close next.
    other = [*hints(board, BLUE).completing, board.grid.first(board.free & board.grid.edge)][0]
    replies = (closing_all(position, RED, dot) for dot in (other, *hints(board, RED).completing))
    leads = {reply: position.after(reply).board.score.lead for reply in replies}
    return min(leads.items(), key=lambda item: item[1])
