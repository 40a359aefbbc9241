"""Plays the computer's seats. Its commands take the same path as a person's.

It keeps no state that matters: whatever fails, the next poll finds the same work again.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple, TypeVar, cast

from django.conf import settings

from games.models import Game
from games.play import commands, state_cache
from games.play.commands import OfferKind
from games.play.committer import PASSING_REFUSALS, Committer
from games.play.events import effective_turns, load_events
from games.play.offers import ENDING_OFFERS
from games.play.state import State
from games.play.submissions import Submission
from kropki import Colour, Point
from kropki.computer.thought import DEFAULT_SECONDS
from kropki.notation import read_point, write_move
from kropki.scoring import totals_at
from runtime import database, timestamps
from runtime.background import spawn
from runtime.computer import jobs, pool
from runtime.computer.availability import has_computer
from runtime.errors import Refusal
from runtime.process_pool import ProcessFailed

logger = logging.getLogger(__name__)
T = TypeVar("T")

COUNT_THINKING_SECONDS = 1.0
# After the opponent's STOP they can only watch, and one clock has to last for all the dots (N3).
MAX_SECONDS_AFTER_STOP = 0.5
DOTS_EXPECTED_AFTER_STOP = 200
# How long other workers leave a game to the one that its player is connected to.
TAKEOVER_DELAY_MS = 8000
_RECENT_EVENTS = 12
_PAUSE_BETWEEN_GAMES_SECONDS = 0.015


class _Snapshot(NamedTuple):
    game_id: str
    colour: Colour
    level: int
    opponent_id: str
    state: State
    recent_dots: list[Point]


class ComputerDriver:
    def __init__(self, committer: Committer, local_games: Callable[[], Collection[str]]) -> None:
        """`local_games` gives the ids of the games that have a socket on this worker."""
        self.has_work = asyncio.Event()
        self._committer, self._local_games = committer, local_games
        self._first_seen: dict[str, tuple[int, int]] = {}
        """Maps a game's id to its latest seq, and to when that was first seen."""
        self._handled_seqs: dict[str, int] = {}
        self._in_progress: set[str] = set()
        self._loading = asyncio.Lock()

    def on_game_changed(self, game_id: str, is_new: bool = False) -> None:
        if is_new or game_id in self._first_seen:
            self.has_work.set()

    async def poll(self) -> None:
        """Starts work on each of the computer's games that has changed."""
        seqs, now = await database.read(_latest_seqs), timestamps.now_ms()
        self._first_seen = {
            game_id: seen
            if (seen := self._first_seen.get(game_id)) and seen[0] == seq
            else (seq, now)
            for game_id, seq in seqs.items()
        }
        self._handled_seqs = {pk: seq for pk, seq in self._handled_seqs.items() if pk in seqs}
        local = set(self._local_games())
        # The longest wait first, so that one of a person's games cannot starve another.
        for game_id, (seq, since) in sorted(self._first_seen.items(), key=lambda each: each[1][1]):
            is_ours = not settings.REDIS_URL or game_id in local
            is_new = game_id not in self._in_progress and self._handled_seqs.get(game_id) != seq
            if is_new and (is_ours or now - since > TAKEOVER_DELAY_MS):
                self._in_progress.add(game_id)
                spawn(self._handle(game_id))

    async def _handle(self, game_id: str) -> None:
        try:
            # One at a time, with a pause, so that people's moves do not wait behind a burst.
            async with self._loading:
                game = await database.read(_load, game_id)
                await asyncio.sleep(_PAUSE_BETWEEN_GAMES_SECONDS)
            await self._respond(game)
            self._handled_seqs[game_id] = _last_handled_seq(game)
            self.has_work.set()
        except pool.Busy:
            pass
        except (ProcessFailed, Refusal) as error:
            logger.warning("The computer will try again: %s", error)
        finally:
            self._in_progress.discard(game_id)

    async def _respond(self, game: _Snapshot) -> None:
        offer = game.state.offer
        if offer and offer.colour is not game.colour:
            answer = commands.Accept if await _accepts(game, offer.kind) else commands.Decline
            await self._submit(game, answer(id=f"answer {offer.seq}", offer=offer.seq))
        elif game.state.to_move is game.colour and has_computer():
            await self._take_turn(game)

    async def _take_turn(self, game: _Snapshot) -> None:
        """Its commands name the position, so a STOP or a takeback meanwhile makes them void."""
        position, at = game.state.position, game.state.position_seq
        thinking = partial(jobs.think, position, game.recent_dots, game.level)
        seconds = thinking_seconds(game.level, game.state, timestamps.now_ms())
        thought = await _run_in_pool(game, thinking, seconds)
        if thought.stops:
            await self._submit(game, commands.Stop(id=f"stop {at}", position=at))
        # After the opponent's STOP the end is near, and they have earned their margin.
        elif thought.resigns and not position.stopped:
            # A resignation alone names no position.
            if (await database.read(state_cache.latest, game.game_id)).position_seq == at:
                await self._submit(game, commands.Resign(id=f"resign {at}"))
        else:
            move = thought.candidates[0].move
            text = write_move(move.dot, move.own_rings)
            seq = await self._submit(game, commands.Move(id=f"move {at}", position=at, move=text))
            kind = ENDING_OFFERS.get(position.options.variant)
            if seq and kind and thought.wants_count:
                await self._submit(
                    game, commands.Offer(id=f"{kind} {seq}", kind=kind, position=seq)
                )

    async def _submit(self, game: _Snapshot, command: commands.Command) -> int | None:
        """Submits a command and returns its seq, or None if the game has moved on.

        Raises the refusal if trying again later could succeed.
        """
        submission = Submission(game.game_id, game.colour, command, timestamps.now_ms())
        try:
            return (await self._committer.submit(submission)).seq
        except Refusal as refusal:
            if refusal.code in PASSING_REFUSALS:
                raise
            return None


def thinking_seconds(level: int, state: State, now: int) -> float:
    seconds = DEFAULT_SECONDS[level]
    if not (state.position.stopped and state.deadline):
        return seconds
    seconds_left = max(0, state.deadline - now) / 1000
    return min(seconds, MAX_SECONDS_AFTER_STOP, seconds_left / DOTS_EXPECTED_AFTER_STOP)


async def _accepts(game: _Snapshot, kind: OfferKind) -> bool:
    if kind is OfferKind.TAKEBACK:
        return True
    if not has_computer():
        return False
    position = game.state.position
    totals = totals_at(position)
    is_ahead = totals.of(game.colour) > totals.of(game.colour.opponent)
    # After a STOP the score is about to decide.
    if kind is OfferKind.DRAW and (is_ahead or position.stopped):
        return False
    judging = partial(jobs.accepts_count, position, game.recent_dots, game.colour)
    return await _run_in_pool(game, judging, COUNT_THINKING_SECONDS)


async def _run_in_pool(game: _Snapshot, job: Callable[[float], T], seconds: float) -> T:
    return await asyncio.wrap_future(pool.submit(game.opponent_id, job, seconds))


def _last_handled_seq(before: _Snapshot) -> int:
    """Returns the last seq that needs no response, counting the computer's own move."""
    state = state_cache.cached(before.game_id, before.state.seq)
    is_waiting = state and not state.offer and state.to_move is not before.colour
    return state.seq if state and is_waiting else before.state.seq


def _latest_seqs() -> dict[str, int]:
    return dict(Game.objects.live().against_computer().values_list("pk", "seq"))


def _load(game_id: str) -> _Snapshot:
    game = Game.objects.get(pk=game_id)
    colour, state = Colour(game.computer), state_cache.state_of(game)
    level, opponent_id = game.sides.of(colour).level, game.sides.of(colour.opponent).user_id
    events = load_events(game_id, game.seq - _RECENT_EVENTS, game.seq)
    recent = [read_point(turn["dot"]) for turn in effective_turns(events) if turn["kind"] == "move"]
    return _Snapshot(game_id, colour, cast(int, level), str(opponent_id), state, recent)
