"""The one path by which a player's command reaches a game."""

from hashlib import blake2s
from typing import NamedTuple, assert_never

from games import commands
from games.refusals import Refusal
from games.services import courtesies, offers, turns
from games.services.table import Table, locked_table
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
from kropki.results import Ending, Result
from kropki.serial import Json

MOST_LAG = 1000


class Receipt(NamedTuple):
    seq: int
    events: list[Json]
    """Empty if the command had come before."""


def submit(
    game_id: str, colour: Colour, command: commands.Command, arrived: int, lag: int = 0
) -> Receipt:
    """Carries out a command once, however often it is sent, or raises `Refusal`."""
    digest = blake2s(f"{colour} {command.id}".encode(), digest_size=16).hexdigest()
    with locked_table(game_id, arrived) as table:
        if seqs := table.game.events.filter(command=digest).values_list("seq", flat=True):
            return Receipt(seqs[0], [])
        table.command = digest
        try:
            _check_in_time(table, command, min(lag, MOST_LAG))
            _carry_out(table, colour, command, min(lag, MOST_LAG))
        except IllegalMove as error:
            raise Refusal.of_move(error) from None
    return Receipt(table.events[0]["seq"], table.events)


def _carry_out(table: Table, colour: Colour, command: commands.Command, lag: int) -> None:
    match command:
        case commands.Move():
            turns.move(table, colour, command, lag)
        case commands.Stop():
            turns.stop(table, colour)
        case commands.Resign():
            table.end(Result(Ending.RESIGNATION, winner=colour.opponent))
        case commands.Abort():
            courtesies.abort(table)
        case commands.Claim():
            courtesies.claim(table, colour)
        case commands.GiveTime():
            courtesies.give_time(table, colour)
        case commands.Offer():
            offers.make(table, colour, command.kind)
        case commands.Accept():
            offers.accept(table, colour, command.offer)
        case commands.Decline():
            offers.decline(table, colour, command.offer)
        case _:
            assert_never(command)


def _check_in_time(table: Table, command: commands.Command, lag: int) -> None:
    state = table.state
    if state.deadline is None:
        raise GameOver
    # Only the sweeper ends an overdue game, because it first makes up for any downtime.
    if table.now - lag > state.deadline:
        raise Refusal.because("time-is-up")
    if getattr(command, "position", None) not in (None, state.position_seq):
        raise Refusal.because("stale-position")
