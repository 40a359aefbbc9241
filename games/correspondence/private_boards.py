"""A player's notes and conditional moves, which nobody else sees."""

from django.db import transaction

from accounts.models import User
from games.models import Game, PrivateBoard
from games.play import conditional_moves
from games.play.conditional_moves import Line
from games.play.locking import lock_game
from games.play.refusals import GameRefusal


def of(game: Game, player: User) -> PrivateBoard:
    """Returns the player's board, unsaved if it is new. Raises `Refusal` for anyone else."""
    if not (game.is_correspondence and (colour := game.colour_of(player.pk))):
        raise GameRefusal("not-a-player")
    stored = PrivateBoard.objects.filter(game=game, colour=colour).first()
    return stored or PrivateBoard(game=game, colour=colour, user=player)


@transaction.atomic
def save_notes(game: Game, player: User, notes: str, previous: str) -> None:
    """Replaces the notes, unless another tab has replaced the `previous` text."""
    Game.objects.select_for_update().get(pk=game.pk)
    board = of(game, player)
    if board.notes not in (notes, previous):
        raise GameRefusal("notes-changed")
    board.notes = notes
    board.save()


def add_line(game: Game, player: User, position_seq: int, moves: list[str]) -> list[Line]:
    """Returns the lines with this one added. Raises `Refusal` or `IllegalMove`."""
    # Locked, so that the line is either in time for the opponent's move or refused.
    with lock_game(game.pk) as locked:
        board, state = of(game, player), locked.state
        if position_seq != state.position_seq:
            raise GameRefusal("stale-position")
        if state.position.stopped:
            raise GameRefusal("after-stop")
        if state.to_move in (None, board.colour):
            raise GameRefusal("plan-on-own-turn")
        lines = conditional_moves.with_line(board.lines_at(position_seq), state.position, moves)
        board.lines, board.position_seq = lines, position_seq
        board.save()
        return lines


def remove_line(game: Game, player: User, line: Line) -> list[Line]:
    with lock_game(game.pk) as locked:
        board = of(game, player)
        board.lines = [each for each in board.lines if each != line]
        board.save()
        return board.lines_at(locked.state.position_seq)
