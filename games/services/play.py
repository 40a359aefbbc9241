"""The one path by which a player's command reaches a game."""

from collections.abc import Sequence
from hashlib import blake2s
from typing import NamedTuple, assert_never

from games import commands
from games.models import Event
from games.refusals import Refusal
from games.services import courtesies, offers, turns
from games.services.table import Table, locked_tables
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
from kropki.results import Ending, Result
from kropki.serial import Json

MOST_LAG = 1000


class Submission(NamedTuple):
    game_id: str
    colour: Colour
    command: commands.Command
    arrived: int
    lag: int = 0

    @property
    def digest(self) -> str:
        return blake2s(f"{self.colour} {self.command.id}".encode(), digest_size=16).hexdigest()


class Receipt(NamedTuple):
    seq: int
    events: list[Json]
    """Empty if the command had come before."""


def submit(submission: Submission) -> Receipt:
    [answer] = submit_together([submission])
    if isinstance(answer, Refusal):
        raise answer
    return answer


def submit_together(submissions: Sequence[Submission]) -> list[Receipt | Refusal]:
    """Carries out each command once, however often it is sent. Each must be for another game.

    They share one transaction, so that a busy server waits for the disk once for many moves.
    """
    game_ids = [each.game_id for each in submissions]
    with locked_tables(game_ids, now=0) as tables:
        earlier = Event.seqs_of_commands([(each.game_id, each.digest) for each in submissions])
        return [
            Receipt(earlier[each.game_id], [])
            if each.game_id in earlier
            else _answer(tables[each.game_id], each)
            for each in submissions
        ]


def _answer(table: Table, submission: Submission) -> Receipt | Refusal:
    """A command makes all its checks before it writes, so a refusal has nothing to undo."""
    table.now, table.command = submission.arrived, submission.digest
    lag = min(submission.lag, MOST_LAG)
    try:
        _check_in_time(table, submission.command, lag)
        _carry_out(table, submission.colour, submission.command, lag)
    except IllegalMove as error:
        return Refusal.of_move(error)
    except Refusal as refusal:
        return refusal.with_traceback(None)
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
            offers.make(table, colour, command.kind, command.replaces)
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
