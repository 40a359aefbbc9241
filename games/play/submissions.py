"""The one path by which a player's command reaches a game."""

from collections.abc import Sequence
from hashlib import blake2s
from typing import NamedTuple, assert_never

from accounts.models import Token
from games.models import Event
from games.play import actions, commands, conditional_moves, offers, turns
from games.play.events import packed_command_seq
from games.play.locking import LockedGame, lock_games
from games.play.refusals import GameRefusal
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
from kropki.results import Ending, Result
from realtime.messages import Request, check_scope
from realtime.refusals import SocketRefusal
from runtime.computer.availability import NoComputer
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


def check_token_may_send(token: Token, request: Request, *, is_rated: bool) -> None:
    """Refuses what a token may not send to a table, on the socket and over HTTP alike."""
    check_scope(token, request)
    if is_rated and not token.user.is_bot and isinstance(request, commands.Move | commands.Stop):
        raise GameRefusal("bots-only")


def submit(submission: Submission) -> Receipt:
    """Carries out one command at its time of arrival, or raises its refusal."""
    answer = submit_batch([submission], submission.arrived)[0] or SocketRefusal("unavailable")
    if isinstance(answer, Refusal):
        raise answer
    return answer


def submit_batch(
    submissions: Sequence[Submission], now: int | None = None
) -> list[Receipt | Refusal | None]:
    """Carries out each command once, however often it is sent. Each must be for another game.

    They share one transaction, so that a busy server waits for the disk once for many moves. A
    command whose game is locked elsewhere gets None, and does not keep the others waiting.
    """
    game_ids = [each.game_id for each in submissions]
    with lock_games(game_ids, now, skip_locked=True) as locked_games:
        earlier = Event.applied_command_seqs([(each.game_id, each.digest) for each in submissions])

        def answer(submission: Submission) -> Receipt | Refusal | None:
            if submission.game_id in earlier:
                return Receipt(earlier[submission.game_id])
            if not (locked := locked_games.get(submission.game_id)):
                return None
            # After the rows, since packing may delete them at any moment.
            if locked.state.is_over and (
                seq := packed_command_seq(locked.game.pk, submission.digest)
            ):
                return Receipt(seq)
            return _apply(locked, submission)

        return [*map(answer, submissions)]


def _apply(locked: LockedGame, submission: Submission) -> Receipt | Refusal:
    """Applies one command. Commands check before they write, so a refusal has nothing to undo."""
    seq = locked.state.seq + 1
    # Neither player pays for the wait in the server's queue.
    lag_ms = min(submission.lag_ms, MAX_LAG_MS) + locked.now - submission.arrived
    try:
        _check_in_time(locked, submission.command, lag_ms)
        _check_can_be_answered(locked, submission.command)
        _dispatch(locked, submission.colour, submission.command, lag_ms)
    except IllegalMove as error:
        return Refusal.from_illegal_move(error)
    except Refusal as refusal:
        return refusal.with_traceback(None)
    locked.command_digests[seq] = submission.digest
    return Receipt(seq)


def _dispatch(locked: LockedGame, colour: Colour, command: commands.Command, lag_ms: int) -> None:
    match command:
        case commands.Move():
            before = locked.state.position_seq
            conditional_moves.answer(locked, before, turns.move(locked, colour, command, lag_ms))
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
    # Only the sweeper ends an overdue game, since only it knows that no worker has a timely move.
    if locked.now - lag_ms > state.deadline:
        raise GameRefusal("time-is-up")
    if getattr(command, "position", None) not in (None, state.position_seq):
        raise GameRefusal("stale-position")


def _check_can_be_answered(locked: LockedGame, command: commands.Command) -> None:
    """Refuses what would wait for a computer that the site no longer has."""
    if not locked.game.is_computer_missing:
        return
    match command:
        # A player may still stop their own clock, and so keep the game for the computer's return.
        case commands.Move() | commands.Stop() if not locked.state.clock.running:
            raise NoComputer
        case commands.Offer() if command.kind is not commands.OfferKind.TAKEBACK:
            raise NoComputer
