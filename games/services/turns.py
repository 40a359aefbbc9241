"""Moves and STOP."""

from games import commands
from games.commands import OfferKind
from games.services.table import Table
from games.state import State
from kropki import Colour
from kropki.clock import Clock
from kropki.position import Move, Turn
from kropki.serial import turn_json

TIME_WITHOUT_A_CLOCK = 30 * 24 * 60 * 60 * 1000


def move(table: Table, colour: Colour, command: commands.Move, lag: int) -> None:
    position, clock = table.state.position, table.state.clock
    turn = command.judged(position, colour)
    if not position.stopped:
        clock = clock.pressed(colour, table.game.time_control, table.now, lag)
    _take(table, turn, clock)


def stop(table: Table, colour: Colour) -> None:
    position, clock = table.state.position, table.state.clock
    turn = position.judge_stop(colour)
    _take(table, turn, clock if position.stopped else clock.after_stop(colour, table.now))


def _take(table: Table, turn: Turn, clock: Clock) -> None:
    position = table.state.position.after(turn)
    offer = table.state.offer
    # "Offer a draw, then move" is usual. Any other offer was about the position that has gone.
    still_stands = (
        offer
        and offer.kind is OfferKind.DRAW
        and offer.colour is turn.colour
        and isinstance(turn, Move)
    )
    seq = table.state.seq + 1
    deadline = clock.deadline or table.now + TIME_WITHOUT_A_CLOCK
    moves = table.state.moves + isinstance(turn, Move)
    state = State(seq, position, seq, moves, clock, deadline, offer if still_stands else None)
    table.record(turn_json(turn), state)
    if result := position.result:
        table.end(result)
