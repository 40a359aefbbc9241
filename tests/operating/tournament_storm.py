"""A Swiss and an arena at once, played to their ends through the faults of `faults.py`."""

import asyncio
import json
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import partial
from itertools import cycle
from random import Random

from kropki import Colour, Options
from kropki.colours import ByColour
from kropki.notation import read_point
from kropki.position import Position
from tests.operating.storm import Client, Reconnecting, Storm
from tests.support import backstage, users
from tests.support.clients import Person
from tests.support.waiting import at_once, eventually

# Less than the long faults take together, so that a game outlives them only if time is given back.
_TERMS = {"size": "9x9", "clock": "delay", "minutes": "0.25", "seconds": "3", "stakes": "rated"}
_RESULTS = {"blue": "1-0", "red": "0-1"}


class ShortGame:
    """Both players make the same one from the game's id."""

    def __init__(self, game_id):
        self.id, self.turns, random = game_id, [], Random(game_id)
        self.resigns = random.choice([*Colour])
        position = Position.opening(Options(width=9, height=9), ByColour((), ()), Colour.BLUE)
        for dot in ("aa", "ia", "ab", "ib", "ac", "ic", "ad", "id")[: random.randint(4, 8)]:
            self.turns.append(position.judge_move(position.to_move, read_point(dot), ()))
            position = position.after(self.turns[-1])


class Entrant(Reconnecting):
    """Keeps the tournament's socket open, and plays each game that it names."""

    def __init__(self, storm, tournament, nick, cookie):
        super().__init__(storm, cookie)
        self.path, self.nick, self.games = f"/ws/tournaments/{tournament}/?quiet", nick, {}

    async def talk(self):
        while True:
            message = json.loads(await self.socket.recv())
            game_id = (message.get("url") or "//").split("/")[2]
            if game_id and game_id not in self.games:
                self.games[game_id] = Client(self._storm, ShortGame(game_id), self._cookie)
                self._storm.tables.create_task(self.games[game_id].play())


class TournamentStorm(Storm):
    def prepare(self, players, rounds):
        self._organiser = users.new_member(self.workers[0])
        self.swiss = self._make(players, format="swiss", rounds=rounds, break_seconds=1)
        self.arena = self._make(players, format="arena", arena_minutes=600)

    def _make(self, players, **fields):
        made = self._organiser.post("/tournaments/new/", name="Burza", **_TERMS, **fields)
        tournament, entrants = made.headers["location"].split("/")[2], []
        cookies = self.workers[0].backstage(backstage.log_ins, players)
        for worker, (nick, cookie) in zip(cycle(self.workers), cookies.items()):
            person = Person(worker, dict([cookie.split("=")], csrftoken="x" * 32))
            assert person.post(f"/tournaments/{tournament}/join/").is_redirect
            entrants.append(Entrant(self, tournament, nick, cookie))
        return tournament, entrants

    async def run(self, faults):
        (swiss, in_swiss), (arena, in_arena) = self.swiss, self.arena
        async with asyncio.TaskGroup() as self.tables:
            present = [self.tables.create_task(each.play()) for each in in_swiss + in_arena]
            for tournament in (swiss, arena):
                await asyncio.to_thread(self._start_on_both_workers, tournament)
            await self.cause(faults)
            self.rounds_in_storm = max(len(each.games) for each in in_swiss)
            # The clock's step looks like ten minutes of downtime, after which a Swiss waits.
            await asyncio.to_thread(self._organiser.post, f"/tournaments/{swiss}/start/")
            await asyncio.to_thread(self._end, arena)
            for tournament in (swiss, arena):
                await asyncio.to_thread(eventually, partial(self._is_finished, tournament), 240)
            for task in present:
                task.cancel()

    def _start_on_both_workers(self, tournament):
        devices = [self._organiser.on_another_device(worker) for worker in self.workers]
        answers = at_once(
            *(partial(each.post, f"/tournaments/{tournament}/start/") for each in devices)
        )
        assert any(answer.is_redirect for answer in answers)

    def _end(self, arena):
        soon = datetime.fromtimestamp(time.time() + self.clock.offset_ns / 1e9 + 20, UTC)
        address = f"/tournaments/{arena}/manage/"
        assert self._organiser.post(address, action="time", time=soon.isoformat()).is_redirect

    def _is_finished(self, tournament):
        time.sleep(1)
        answer = self._organiser.http.get(f"/api/tournaments/{tournament}")
        return answer.is_success and answer.json()["state"] == "finished"

    def check(self, tournament, entrants):
        """Compares the pairings and standings with what the players saw. Returns the pairings."""
        self.workers[0].backstage(backstage.reconnect)
        told = self._organiser.http.get(f"/api/tournaments/{tournament}").json()
        seen, points = defaultdict(dict), Counter()
        for entrant in entrants:
            for game_id, client in entrant.games.items():
                winner = client.events[-1]["winner"]
                seen[game_id] |= {client.colour.value: entrant.nick, "result": _RESULTS[winner]}
                points[entrant.nick] += winner == client.colour.value
            rated = self.workers[0].backstage(backstage.rated_games_of, entrant.nick)
            stored = self.workers[0].backstage(backstage.games_of, entrant.nick)
            assert (rated, sorted(stored)) == (len(entrant.games), sorted(entrant.games))
        pairings = told["pairings"]
        fields = ("blue", "red", "result")
        assert {each["game"]: {name: each[name] for name in fields} for each in pairings} == seen
        assert {row["nick"]: row["points"] for row in told["standings"]} == points
        seats = Counter((each["round"], each[side]) for each in pairings for side in fields[:2])
        assert max(seats.values()) == 1
        return pairings
