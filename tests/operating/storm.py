"""Timed games at once, played through the faults of `faults.py`."""

import asyncio
import json
import math
from collections import Counter, deque
from contextlib import contextmanager, suppress
from itertools import cycle
from random import Random

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from kropki import Colour, Variant
from kropki.clock import TimeControl
from kropki.colours import ByColour
from kropki.notation import write_move
from kropki.position import Stop
from kropki.serial import turn_in
from tests.operating.stepped_clock import SteppedClock
from tests.support import backstage, services
from tests.support.random_games import random_game
from tests.support.server import NO_RATE_LIMITS, Server, migrated_postgresql
from tests.support.waiting import TIMEOUT_SECONDS

GAMES_AT_ONCE = 50
RESEND_AFTER_SECONDS = 2.5
MAX_PAUSE_SECONDS = 2
# A delay and no increment, so that nobody can save up time against the faults.
TIME_CONTROL = TimeControl(6000, delay=3000)
# As in the browser, a silent connection is given up.
_KEEPALIVE = {"ping_interval": 1, "ping_timeout": 3, "open_timeout": 3, "close_timeout": 0.1}


class LostMove(AssertionError):
    pass


class LostOnTime(AssertionError):
    pass


class Reconnecting:
    """Connects to its `path` again and again, until its `talk` returns."""

    def __init__(self, storm, cookie):
        self._storm, self._cookie, self.socket = storm, cookie, None

    async def play(self):
        self._storm.clients.add(self)
        options = {"additional_headers": {"Cookie": self._cookie}, "proxy": None, **_KEEPALIVE}
        # Each try goes to the next worker, as a proxy would send it.
        for worker in cycle(self._storm.random.sample(self._storm.workers, 2)):
            with suppress(OSError, WebSocketException):
                address = f"ws://127.0.0.1:{worker.port}{self.path}"
                async with connect(address, **options) as self.socket:
                    await self.talk()
                    break
            await asyncio.sleep(0.25)
        self._storm.clients.remove(self)


class Client(Reconnecting):
    """A player who does as docs/programs/protocol.md says: resends, reconnects and catches up."""

    def __init__(self, storm, game, cookie):
        super().__init__(storm, cookie)
        self._game, self.colour = game, None
        self.events, self.acknowledged = [], {}

    @property
    def path(self):
        return f"/ws/games/{self._game.id}/?after={len(self.events)}"

    async def talk(self):
        clock, sent, due = asyncio.get_running_loop().time, None, 0
        while not (self.events and self.events[-1]["kind"] == "end"):
            command = self._next_command()
            if command != sent:
                sent, due = command, clock() + self._storm.pause()
            if command and clock() >= due:
                await self.socket.send(json.dumps(command))
                due = clock() + RESEND_AFTER_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout_at(due if command else None):
                    self._hear(json.loads(await self.socket.recv()))

    def _next_command(self):
        turns = [event for event in self.events if turn_in(event)]
        number, position = len(turns), turns[-1]["seq"] if turns else 0
        if self.colour is None or str(number) in self.acknowledged:
            return None
        if number == len(self._game.turns):
            is_due = self.colour is self._game.resigns
            return {"type": "resign", "id": str(number)} if is_due else None
        turn = self._game.turns[number]
        if turn.colour is not self.colour:
            return None
        move = {} if isinstance(turn, Stop) else {"move": write_move(turn.dot, turn.own_rings)}
        return {"type": "move" if move else "stop", "id": str(number), "position": position, **move}

    def _hear(self, message):
        kind = message.pop("type")
        if kind == "event":
            assert message["seq"] == len(self.events) + 1
            self.events.append(message)
            if message.get("ending") in ("time", "absence", "aborted", "stop-expired"):
                raise LostOnTime(f"after {self._storm.recent_faults}: {self.events[-4:]}")
        elif kind == "ack":
            self._storm.acknowledged += message["id"] not in self.acknowledged
            assert self.acknowledged.setdefault(message["id"], message["seq"]) == message["seq"]
        elif kind == "refused":
            # The end that "game-over" speaks of comes as an event, and is judged there.
            assert message["reason"] in ("unavailable", "time-is-up", "game-over"), message
        elif kind == "table":
            self.colour = Colour(message["you"])
            if message["seq"] < max(self.acknowledged.values(), default=0):
                raise LostMove(f"{self._game.id} is at {message['seq']}: {self.acknowledged}")


class ScriptedGame:
    def __init__(self, seed, length):
        self.opening, history = random_game([*Variant][seed % 3], seed)
        self.turns = [turn for turn, _ in history[:length]]
        self.resigns = Colour.RED if len(history) > length else None


class Storm:
    """The site, its connected clients, and the faults that it has been through."""

    settings = {}

    def __init__(self, workers, database, redis, clock):
        self.workers, self.database, self.redis, self.clock = workers, database, redis, clock
        self.random = Random(0)
        self.acknowledged, self.faults, self.recent_faults = 0, Counter(), deque(maxlen=3)
        self.clients = set()

    def pause(self):
        return self.random.uniform(0, MAX_PAUSE_SECONDS)

    def cut_connections(self):
        for client in self.clients.copy():
            if client.socket and self.random.random() < 0.5:
                self._loop.call_soon_threadsafe(client.socket.transport.abort)

    async def cause(self, faults):
        self._loop, chance = asyncio.get_running_loop(), Random(1)
        for fault in faults:
            await asyncio.sleep(chance.uniform(1, 2.5))
            self.recent_faults.append(fault.__name__)
            await asyncio.to_thread(fault, self, chance)
            self.faults[fault.__name__] += 1

    @classmethod
    @contextmanager
    def on_two_workers(cls, folder, command=None):
        clock = SteppedClock(folder / "clock")
        with migrated_postgresql() as database, services.redis() as redis:
            settings = {"DATABASE_URL": database.url, "REDIS_URL": redis.url, **NO_RATE_LIMITS}
            settings |= cls.settings
            with (
                Server(folder, command or clock.command, **settings) as one,
                Server(folder, command or clock.command, **settings) as other,
            ):
                yield cls([one, other], database, redis, clock)


class GamesStorm(Storm):
    def pause(self):
        """Players hurry whenever the moves fall behind the faults."""
        is_ahead = self.acknowledged / self._moves > self.faults.total() / self._fault_count
        return super().pause() if is_ahead else 0

    @classmethod
    def run_and_check(
        cls, folder, games, faults, moves, command=None, tables=GAMES_AT_ONCE, control=TIME_CONTROL
    ):
        """Runs a storm on two workers, checks what was stored, and returns the storm."""
        with cls.on_two_workers(folder, command) as storm:
            storm.prepare(games, control)
            running = storm.run(games, faults, moves, tables)
            asyncio.run(asyncio.wait_for(running, TIMEOUT_SECONDS * (1 + len(faults))))
            storm.check()
            return storm

    async def run(self, games, faults, moves, tables):
        """Plays until the faults are over and so many commands have been acknowledged."""
        self.played, self._moves, self._fault_count = [], moves, len(faults)
        waiting = iter(games)

        async def table():
            while (not causing.done() or self.acknowledged < moves) and (
                game := next(waiting, None)
            ):
                self.played.append(game)
                await asyncio.gather(*(client.play() for client in game.clients))

        async def cause_faults():
            await self.cause(faults)
            self._moves = math.inf

        async with asyncio.TaskGroup() as tasks:
            causing = tasks.create_task(cause_faults())
            await asyncio.gather(*(tasks.create_task(table()) for _ in range(tables)))
            assert causing.done(), "the games ended before the faults did"

    def prepare(self, games, control):
        self._cookies = self.workers[0].backstage(backstage.log_ins, 10)
        for game in games:
            game.nicks = self.random.sample([*self._cookies], 2)
            board = game.opening.board
            dots = ByColour(*(tuple(board.grid.points(each)) for each in board.dots))
            terms = *game.nicks, game.opening.options, control, dots
            game.id = self.workers[0].backstage(backstage.start_without_hurry, *terms)
            game.clients = [Client(self, game, self._cookies[nick]) for nick in game.nicks]

    def check(self):
        games, stage = self.played, self.workers[0]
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


def _replayed(game):
    position = game.opening
    for turn in game.turns:
        if isinstance(turn, Stop):
            position = position.after(position.judge_stop(turn.colour))
        else:
            position = position.after(position.judge_move(turn.colour, turn.dot, turn.own_rings))
    return position
