"""The one path by which a player's command reaches a game."""

from collections.abc import Sequence
from hashlib import blake2s
from typing import NamedTuple, assert_never

from games.models import Event
from games.play import actions, commands, offers, turns
from games.play.locking import LockedGame, lock_games
from games.play.refusals import GameRefusal
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
from kropki.results import Ending, Result
from runtime.errors import Refusal

MAX_LAG_MS = 1000


class Submission(NamedTuple):
    game_id: str
    colour: Colour
    command: commands.Command
    arrived: int
    lag_ms: int = 0

    @property
    def digest(self) -> str:
        return blake2s(f"{self.colour} {self.command.id}".encode(), digest_size=16).hexdigest()


class Receipt(NamedTuple):
    seq: int
    """The seq of the first event that the command caused, now or when it first came."""


def submit(submission: Submission) -> Receipt:
    [answer] = submit_batch([submission])
    if isinstance(answer, Refusal):
        raise answer
    return answer


def submit_batch(submissions: Sequence[Submission]) -> list[Receipt | Refusal]:
    """Carries out each command once, however often it is sent. Each must be for another game.

    They share one transaction, so that a busy server waits for the disk once for many moves.
    """
    game_ids = [each.game_id for each in submissions]
    with lock_games(game_ids, now=0) as locked_games:
        earlier = Event.applied_command_seqs([(each.game_id, each.digest) for each in submissions])
        return [
            Receipt(earlier[each.game_id])
            if each.game_id in earlier
            else _apply(locked_games[each.game_id], each)
            for each in submissions
        ]


def _apply(locked: LockedGame, submission: Submission) -> Receipt | Refusal:
    """Applies one command. Commands check before they write, so a refusal has nothing to undo."""
    locked.now, locked.command_digest = submission.arrived, submission.digest
    lag_ms = min(submission.lag_ms, MAX_LAG_MS)
    try:
        _check_in_time(locked, submission.command, lag_ms)
        _dispatch(locked, submission.colour, submission.command, lag_ms)
    except IllegalMove as error:
        return Refusal.from_illegal_move(error)
    except Refusal as refusal:
        return refusal.with_traceback(None)
    return Receipt(locked.events[0]["seq"])


def _dispatch(locked: LockedGame, colour: Colour, command: commands.Command, lag_ms: int) -> None:
    match command:
        case commands.Move():
            turns.move(locked, colour, command, lag_ms)
        case commands.Stop():
            turns.stop(locked, colour)
        case commands.Resign():
            locked.end(Result(Ending.RESIGNATION, winner=colour.opponent))
        case commands.Abort():
            actions.abort(locked)
        case commands.Claim():
            actions.claim(locked, colour)
        case commands.GiveTime():
            actions.give_time(locked, colour)
        case commands.Offer():
            offers.make(locked, colour, command.kind, command.replaces)
        case commands.Accept():
            offers.accept(locked, colour, command.offer)
        case commands.Decline():
            offers.decline(locked, colour, command.offer)
        case _:
            assert_never(command)


def _check_in_time(locked: LockedGame, command: commands.Command, lag_ms: int) -> None:
    state = locked.state
    if state.deadline is None:
        raise GameOver
    # Only the sweeper ends an overdue game, because it first makes up for any downtime.
    if locked.now - lag_ms > state.deadline:
        raise GameRefusal("time-is-up")
    if getattr(command, "position", None) not in (None, state.position_seq):
        raise GameRefusal("stale-position")
