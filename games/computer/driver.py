"""Plays the computer's seats. Its commands take the same path as a person's.

It keeps no state that matters: whatever fails, the next look round finds the same work again.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple, TypeVar

from django.conf import settings

from games import children, commands, instants, states
from games.commands import OfferKind
from games.computer import jobs, pool
from games.live import database
from games.live.committer import Committer
from games.live.tasks import spawn
from games.models import Event, Game, Seat
from games.refusals import Refusal
from games.services.play import Submission
from games.state import State, standing_turns
from kropki import Colour, Point
from kropki.computer.thought import DEFAULT_SECONDS
from kropki.notation import read_point, write_move
from kropki.serial import Json
from kropki.variants.count import count

logger = logging.getLogger(__name__)
T = TypeVar("T")

SECONDS_FOR_A_COUNT = 1.0
# How long other workers leave a game to the one that its player is connected to.
HEAD_START = 8000
_RECENT_EVENTS = 12
_PAUSE_BETWEEN_GAMES = 0.015


class _Situation(NamedTuple):
    game_id: str
    colour: Colour
    level: int
    person: str
    state: State
    recent: list[Point]


class Driver:
    def __init__(
        self,
        committer: Committer,
        publish: Callable[[str, list[Json]], None],
        games_followed: Callable[[], Collection[str]],
    ) -> None:
        self.wanted = asyncio.Event()
        self._committer, self._publish, self._games_followed = committer, publish, games_followed
        self._seen_since: dict[str, tuple[int, int]] = {}
        self._dealt_with: dict[str, int] = {}
        self._in_hand: set[str] = set()
        self._reading = asyncio.Lock()

    def notice(self, game_id: str, is_new: bool = False) -> None:
        if is_new or game_id in self._seen_since:
            self.wanted.set()

    async def look_round(self) -> None:
        seqs, now = await database.read(_seqs_of_its_games), instants.now()
        self._seen_since = {
            game_id: seen
            if (seen := self._seen_since.get(game_id)) and seen[0] == seq
            else (seq, now)
            for game_id, seq in seqs.items()
        }
        self._dealt_with = {pk: seq for pk, seq in self._dealt_with.items() if pk in seqs}
        # The longest wait first, so that one of a person's games cannot starve another.
        for game_id, (seq, since) in sorted(self._seen_since.items(), key=lambda each: each[1][1]):
            is_ours = not settings.REDIS_URL or game_id in self._games_followed()
            is_new = game_id not in self._in_hand and self._dealt_with.get(game_id) != seq
            if is_new and (is_ours or now - since > HEAD_START):
                self._in_hand.add(game_id)
                spawn(self._attend(game_id))

    async def _attend(self, game_id: str) -> None:
        try:
            # One at a time, with a pause, so that people's moves do not wait behind a burst.
            async with self._reading:
                situation = await database.read(_situation, game_id)
                await asyncio.sleep(_PAUSE_BETWEEN_GAMES)
            await self._act(situation)
            self._dealt_with[game_id] = _last_seq_dealt_with(situation)
            self.wanted.set()
        except pool.Busy:
            pass
        except (children.ChildFailed, Refusal) as error:
            logger.warning("The computer will try again: %r", error)
        finally:
            self._in_hand.discard(game_id)

    async def _act(self, now: _Situation) -> None:
        offer, position = now.state.offer, now.state.position
        if offer and offer.colour is not now.colour:
            answer = commands.Accept if await _agrees(now, offer.kind) else commands.Decline
            await self._send(now, answer(id=f"answer {offer.seq}", offer=offer.seq))
        elif now.state.to_move is now.colour:
            thinking = partial(jobs.think, position, now.recent, now.level)
            thought = await _ask(now, thinking, DEFAULT_SECONDS[now.level])
            move, at = thought.candidates[0].move, now.state.position_seq
            if thought.resigns:
                # Unlike a move it names no position, and a takeback may have come meanwhile.
                if (await database.read(states.latest, now.game_id)).position_seq == at:
                    await self._send(now, commands.Resign(id=f"resign {at}"))
                return
            text = write_move(move.dot, move.own_rings)
            seq = await self._send(now, commands.Move(id=f"move {at}", position=at, move=text))
            if seq and thought.wants_count:
                proposal = commands.Offer(id=f"count {seq}", kind=OfferKind.COUNT, position=seq)
                await self._send(now, proposal)

    async def _send(self, now: _Situation, command: commands.Command) -> int | None:
        """Nothing if the game has moved on. Raises `Refusal` if it is worth trying again."""
        submission = Submission(now.game_id, now.colour, command, instants.now())
        answer = await self._committer.submit(submission)
        if not isinstance(answer, Refusal):
            self._publish(now.game_id, answer.events)
            return answer.seq
        if answer.reason in ("unavailable", "time-is-up"):
            raise answer
        return None


async def _agrees(now: _Situation, kind: OfferKind) -> bool:
    if kind is OfferKind.TAKEBACK:
        return True
    position = now.state.position
    lead = count(position.board, position.to_move).lead * (1 if now.colour is Colour.BLUE else -1)
    if kind is OfferKind.DRAW and lead > 0:
        return False
    judging = partial(jobs.accepts_count, position, now.recent, now.colour)
    return await _ask(now, judging, SECONDS_FOR_A_COUNT)


async def _ask(now: _Situation, job: Callable[[float], T], seconds: float) -> T:
    return await asyncio.wrap_future(pool.ask(now.person, job, seconds))


def _last_seq_dealt_with(before: _Situation) -> int:
    """Its own move needs no answer, and reading the game again to find that out is not cheap."""
    state = states.cached(before.game_id, before.state.seq)
    is_waiting = state and not state.offer and state.to_move is not before.colour
    return state.seq if state and is_waiting else before.state.seq


def _seqs_of_its_games() -> dict[str, int]:
    return dict(Game.objects.running().exclude(computer="").values_list("pk", "seq"))


def _situation(game_id: str) -> _Situation:
    game = Game.objects.get(pk=game_id)
    colour = Colour(game.computer)
    seats = Seat.objects.filter(game=game).values_list("colour", "level", "user")
    by_colour = {side: (level, user_id) for side, level, user_id in seats}
    events = Event.between(game_id, game.seq - _RECENT_EVENTS, game.seq)
    recent = [read_point(turn["dot"]) for turn in standing_turns(events)]
    level, person = by_colour[colour][0] or 1, str(by_colour[colour.opponent][1])
    return _Situation(game_id, colour, level, person, states.state_of(game), recent)
