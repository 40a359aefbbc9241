"""Fifty games at once, while workers are killed, services restart and connections are cut."""

import asyncio
import json
import signal
import sys
from collections import Counter
from contextlib import suppress
from random import Random

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from kropki import Colour, Variant
from kropki.colours import ByColour
from kropki.notation import write_move
from kropki.position import Stop
from kropki.serial import turn_in
from tests.support import backstage, services
from tests.support.random_games import random_game
from tests.support.server import NO_RATE_LIMITS, ROOT, Server

FAULTS = ("kill a worker", "crash PostgreSQL", "kill Redis", "cut connections")
GAMES_AT_ONCE = 50
RESEND_AFTER = 2.5


class LostMove(AssertionError):
    pass


class Client:
    """One player, who does as docs/protocol.md says: resends, reconnects and catches up."""

    def __init__(self, storm, game, colour, cookie):
        self._storm, self._game, self._colour, self._cookie = storm, game, colour, cookie
        self.events, self.acknowledged, self.socket = [], {}, None

    async def play(self):
        while not (self.events and self.events[-1]["kind"] == "end"):
            worker = self._storm.random.choice(self._storm.workers)
            address = (
                f"ws://127.0.0.1:{worker.port}/ws/games/{self._game.id}/?after={len(self.events)}"
            )
            with suppress(OSError, WebSocketException):
                cookie = {"Cookie": self._cookie}
                async with connect(address, additional_headers=cookie, proxy=None) as self.socket:
                    await self._talk()
            await asyncio.sleep(0.25)

    async def _talk(self):
        clock, sent, due = asyncio.get_running_loop().time, None, 0
        while not (self.events and self.events[-1]["kind"] == "end"):
            command = self._next_command()
            if command != sent:
                sent, due = command, clock() + self._storm.pause()
            if command and clock() >= due:
                await self.socket.send(json.dumps(command))
                due = clock() + RESEND_AFTER
            with suppress(TimeoutError):
                async with asyncio.timeout_at(due if command else None):
                    self._hear(json.loads(await self.socket.recv()))

    def _next_command(self):
        turns = [event for event in self.events if turn_in(event)]
        number, position = len(turns), turns[-1]["seq"] if turns else 0
        if str(number) in self.acknowledged:
            return None
        if number == len(self._game.turns):
            is_due = self._colour is Colour.RED and not self._game.ends_by_itself
            return {"type": "resign", "id": str(number)} if is_due else None
        turn = self._game.turns[number]
        if turn.colour is not self._colour:
            return None
        move = {} if isinstance(turn, Stop) else {"move": write_move(turn.dot, turn.own_rings)}
        return {"type": "move" if move else "stop", "id": str(number), "position": position, **move}

    def _hear(self, message):
        kind = message.pop("type")
        if kind == "event":
            assert message["seq"] == len(self.events) + 1
            self.events.append(message)
        elif kind == "ack":
            assert self.acknowledged.setdefault(message["id"], message["seq"]) == message["seq"]
        elif kind == "refused":
            assert message["reason"] in ("unavailable", "time-is-up"), message
        elif kind == "table" and message["seq"] < max(self.acknowledged.values(), default=0):
            raise LostMove(f"{self._game.id} is at {message['seq']}: {self.acknowledged}")


class ScriptedGame:
    def __init__(self, seed, length):
        self.opening, history = random_game([*Variant][seed % 3], seed)
        self.turns = [turn for turn, _ in history[:length]]
        self.ends_by_itself = len(history) <= length


class Storm:
    def __init__(self, workers, database, redis, seed):
        self.workers, self.random = workers, Random(seed)
        self._database, self._redis = database, redis
        self._clients, self._pace, self.faults = [], 0.0, Counter()

    def pause(self):
        return self.random.uniform(0, 2 * self._pace)

    async def run(self, games, faults, pace):
        self._pace = pace
        self._cookies = self.workers[0].backstage(backstage.log_ins, 10)
        self._start(games)
        waiting = iter(games)

        async def table():
            for game in waiting:
                await asyncio.gather(*(client.play() for client in game.clients))

        async def trouble():
            for fault in faults:
                await asyncio.sleep(self.random.uniform(1, 2.5))
                await self._cause(fault)
                self.faults[fault] += 1
            self._pace = 0

        async with asyncio.TaskGroup() as tasks:
            troubling = tasks.create_task(trouble())
            await asyncio.gather(*(tasks.create_task(table()) for _ in range(GAMES_AT_ONCE)))
            assert troubling.done(), "the games ended before the faults did"

    def _start(self, games):
        for game in games:
            game.nicks = self.random.sample([*self._cookies], 2)
            board = game.opening.board
            dots = ByColour(*(tuple(board.grid.points(each)) for each in board.dots))
            terms = *game.nicks, game.opening.options, None, dots
            game.id = self.workers[0].backstage(backstage.start_without_hurry, *terms)
            game.clients = [
                Client(self, game, colour, self._cookies[nick])
                for colour, nick in zip(Colour, game.nicks, strict=True)
            ]
            self._clients += game.clients

    async def _cause(self, fault):
        if fault == "kill a worker":
            worker = self.random.choice(self.workers)
            await asyncio.to_thread(lambda: (worker.kill(), worker.start()))
        elif fault == "cut connections":
            for client in self._clients:
                if client.socket and self.random.random() < 0.5:
                    client.socket.transport.abort()
        else:
            is_redis = fault == "kill Redis"
            service, how = (
                (self._redis, signal.SIGKILL) if is_redis else (self._database, signal.SIGQUIT)
            )
            await asyncio.to_thread(lambda: (service.stop(how), service.start()))

    def check(self, games):
        """Returns the number of acknowledged commands."""
        stage = self.workers[0]
        stage.backstage(backstage.reconnect)
        for game in games:
            row, events = stage.backstage(backstage.stored, game.id)
            turns = [event for event in events if turn_in(event)]
            assert [*map(turn_in, turns)] == game.turns, "a move is missing, or is there twice"
            for client in game.clients:
                assert client.events == events
                for number, seq in client.acknowledged.items():
                    assert seq == [*turns, events[-1]][int(number)]["seq"]
            assert _replayed(game).board.score == (row["blue_score"], row["red_score"])
        for nick in self._cookies:
            rated = stage.backstage(backstage.rated_games_of, nick)
            assert rated == sum(nick in game.nicks for game in games)
        return sum(len(client.acknowledged) for client in self._clients)


def _replayed(game):
    position = game.opening
    for turn in game.turns:
        if isinstance(turn, Stop):
            position = position.after(position.judge_stop(turn.colour))
        else:
            position = position.after(position.judge_move(turn.colour, turn.dot, turn.own_rings))
    return position


def weather(folder, games, faults, pace, program=(sys.executable, ROOT / "manage.py")):
    """`pace` is a player's mean pause before a move, for as long as there are faults to come."""
    with services.postgresql() as database, services.redis() as redis:
        settings = {"DATABASE_URL": database.url, "REDIS_URL": redis.url, **NO_RATE_LIMITS}
        with (
            Server(folder, program, **settings) as one,
            Server(folder, program, **settings) as other,
        ):
            storm = Storm([one, other], database, redis, seed=len(games))
            asyncio.run(asyncio.wait_for(storm.run(games, faults, pace), 60 + 30 * len(faults)))
            return storm.check(games), storm.faults
