"""Moves and STOP."""

from games.play import commands
from games.play.commands import OfferKind
from games.play.locking import LockedGame
from games.play.state import State
from kropki import Colour
from kropki.clock import Clock
from kropki.position import Move, Turn
from kropki.serial import turn_json


def move(locked: LockedGame, colour: Colour, choice: commands.Choice, lag_ms: int = 0) -> Move:
    position, clock = locked.state.position, locked.state.clock
    turn = choice.judged(position, colour)
    if not position.stopped:
        clock = clock.pressed(colour, locked.game.time_control, locked.now, lag_ms)
    _record_turn(locked, turn, clock)
    return turn


def stop(locked: LockedGame, colour: Colour) -> None:
    position, clock = locked.state.position, locked.state.clock
    turn = position.judge_stop(colour)
    if not position.stopped:
        clock = clock.after_stop(colour, locked.now, locked.policy.after_stop_ms)
    _record_turn(locked, turn, clock)


def _record_turn(locked: LockedGame, turn: Turn, clock: Clock) -> None:
    position = locked.state.position.after(turn)
    offer = locked.state.offer
    # "Offer a draw, then move" is usual. Any other offer was about the position that has gone.
    still_stands = (
        offer
        and offer.kind is OfferKind.DRAW
        and offer.colour is turn.colour
        and isinstance(turn, Move)
    )
    seq = locked.state.seq + 1
    deadline = clock.deadline or locked.now + locked.policy.untimed_move_ms
    moves = locked.state.moves + isinstance(turn, Move)
    if moves == 1 and isinstance(turn, Move) and locked.policy.first_reply_ms:
        deadline = min(deadline, locked.now + locked.policy.first_reply_ms)
    movers = locked.state.movers | {turn.colour} if isinstance(turn, Move) else locked.state.movers
    state = State(
        seq, position, seq, moves, clock, deadline, offer if still_stands else None, movers
    )
    locked.record(turn_json(turn), state)
    if result := position.result:
        locked.end(result)
