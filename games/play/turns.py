"""Moves and STOP."""

from typing import cast

from games.play.choice import Choice
from games.play.commands import OfferKind
from games.play.events import TurnEvent
from games.play.locking import LockedGame
from games.play.state import State
from kropki import Colour
from kropki.clock import Clock
from kropki.position import Move, Turn
from kropki.serial import turn_json


def move(locked: LockedGame, colour: Colour, choice: Choice, lag_ms: int = 0) -> Move:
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
    before, is_move = locked.state, isinstance(turn, Move)
    position, offer = before.position.after(turn), before.offer
    # "Offer a draw, then move" is usual. Any other offer was about the position that has gone.
    if not (is_move and offer and offer.kind is OfferKind.DRAW and offer.colour is turn.colour):
        offer = None
    seq, moves = before.seq + 1, before.moves + is_move
    deadline = clock.deadline or locked.now + locked.policy.untimed_move_ms
    if moves == 1 and is_move and locked.policy.first_reply_ms:
        deadline = min(deadline, locked.now + locked.policy.first_reply_ms)
    movers = before.movers | {turn.colour} if is_move else before.movers
    stamp = locked.advance(State(seq, position, seq, moves, clock, deadline, offer, movers))
    locked.events.append(cast(TurnEvent, {**turn_json(turn), **stamp}))
    if result := position.result:
        locked.end(result)
