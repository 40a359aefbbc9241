"""Plays one game at its table."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import aclosing
from typing import Any

from bots.bridge import decisions
from bots.bridge.engine import EngineCrashed, EngineFault
from bots.bridge.engine_pool import EnginePool
from bots.bridge.game import LiveGame
from bots.bridge.outbox import Outbox
from bots.bridge.site import Site
from bots.terms import GamePace
from kropki import IllegalMove
from kropki.notation import read_turn, write_move
from kropki.position import Move, Turn
from kropki.serial import Json

logger = logging.getLogger(__name__)

MAX_FAULTS_IN_A_ROW = 3
_TRIES_AFTER_CRASH = 3
# The game has moved on, and its next event says how.
_HARMLESS = ("stale-position", "game-over", "offer-gone", "offer-crossed", "too-many-offers")


class Table:
    def __init__(self, site: Site, engines: EnginePool, game_id: str) -> None:
        self._site, self._engines, self._id = site, engines, game_id
        self._outbox = Outbox()
        self._game: LiveGame
        self._work: dict[str, tuple[int | None, asyncio.Task[None] | None]] = {}
        self._faults = 0

    async def play(self) -> None:
        """Returns when the game is over. Each connection reads it from the start."""
        joined, earlier = None, list[Json]()
        messages = self._site.messages(f"/ws/games/{self._id}/?after=0")
        async with asyncio.TaskGroup() as self._tasks, aclosing(messages):
            async for socket, message in messages:
                kind = message["type"]
                if message.get("reason") == "not-found" or message.get("kind") == "end":
                    logger.info("Game %s is over: %s.", self._id, message.get("result", "gone"))
                    break
                if kind in ("ack", "refused"):
                    self._outbox.resolve(message["id"], message)
                elif kind == "event" and socket is not joined:
                    earlier = [*earlier, message] if message["seq"] > 1 else [message]
                elif kind == "event":
                    self._game.apply(message)
                    self._respond()
                elif kind == "table":
                    await self._join(message, earlier[: message["seq"]])
                    joined = socket
                    self._outbox.on_connected(socket)
                    self._respond()
            for name in self._work:
                self._work_on(name, None)

    async def _join(self, table: Json, events: list[Json]) -> None:
        game = LiveGame(table, events)
        if table["set_up_realms"]:
            game.begin_with(await self._site.request("GET", f"/games/{self._id}.sgf"))
        self._game = game

    def _respond(self) -> None:
        latest, colour = self._game.latest, self._game.colour
        offer = latest["offer"]
        to_answer = offer["seq"] if offer and offer["colour"] != colour else None
        at = latest["position"] if latest["turn"] == colour else None
        self._work_on("offer", to_answer, lambda: self._answer_offer(offer))
        self._work_on("turn", at, lambda: self._take_turn(latest["position"]))
        has_just_moved = latest.get("kind") == "move" and latest["colour"] == colour
        if has_just_moved and decisions.is_ready_for_count(self._game.position):
            proposal = {"type": "offer", "kind": "count", "position": latest["position"]}
            self._work_on("proposal", latest["position"], lambda: self._send(proposal))

    def _work_on(
        self,
        name: str,
        seq: int | None,
        work: Callable[[], Coroutine[Any, Any, None]] | None = None,
    ) -> None:
        """Keeps one task of each name, for the offer or the position with that seq."""
        current, task = self._work.get(name, (None, None))
        if seq != current:
            if task:
                task.cancel()
            task = self._tasks.create_task(work()) if work and seq is not None else None
            self._work[name] = seq, task

    async def _answer_offer(self, offer: Json) -> None:
        game = self._game
        agrees = decisions.accepts(
            offer["kind"], game.position, game.colour, is_rated=game.table["rated"]
        )
        await self._send({"type": "accept" if agrees else "decline", "offer": offer["seq"]})

    async def _take_turn(self, at: int) -> None:
        position = self._game.position
        if position.stopped:
            turn = await asyncio.to_thread(decisions.turn_after_stop, position)
        else:
            turn = await self._engine_turn() or decisions.stand_in_move(position)
        if self._faults >= MAX_FAULTS_IN_A_ROW:
            logger.warning("Game %s: giving up, since the engine keeps failing.", self._id)
            await self._send({"type": "resign"})
        elif isinstance(turn, Move):
            text = write_move(turn.dot, turn.own_rings)
            await self._send({"type": "move", "position": at, "move": text})
        else:
            await self._send({"type": "stop", "position": at})

    async def _engine_turn(self) -> Turn | None:
        """Reports whatever keeps the engine from giving a legal turn."""
        for _ in range(_TRIES_AFTER_CRASH):
            try:
                turn = self._judged(await self._engines.ask(self._game.record, *self._budget()))
            except TimeoutError:
                self._report("was late for the clock")
                return None
            except EngineCrashed as crash:
                self._report(str(crash))
            except EngineFault as fault:
                self._report(str(fault))
                break
            else:
                self._faults = 0
                return turn
        self._faults += 1
        return None

    def _budget(self) -> tuple[float, float]:
        game, control = self._game, self._game.table["time_control"]
        left = game.seconds_left
        if GamePace.of(control) is not GamePace.LIVE or game.latest["clock"]["running"] is None:
            # The deadline is for this move alone.
            return decisions.budget(game.position, left, left)
        bonus = (control["increment"] + control["delay"]) / 1000
        return decisions.budget(game.position, left, bonus)

    def _judged(self, answer: str) -> Turn:
        try:
            return read_turn(answer, self._game.position, self._game.colour)
        except IllegalMove as error:
            raise EngineFault(f"gave an illegal move, {answer[:200]}: {error.code}") from None

    def _report(self, fault: str) -> None:
        logger.warning(
            "Game %s, move %d: the engine %s.", self._id, self._game.latest["moves"] + 1, fault
        )

    async def _send(self, command: Json) -> None:
        answer = await self._outbox.send(command)
        if answer["type"] == "refused" and answer["reason"] not in _HARMLESS:
            logger.warning(
                "Game %s: %s was refused. %s", self._id, command["type"], answer["message"]
            )
