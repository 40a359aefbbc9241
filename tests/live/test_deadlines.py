"""A move against its deadline. The server's clock is held, so the machine's speed is no matter."""

from functools import partial

import pytest

from accounts.models import User
from games.lobby.start import start_game
from games.play.timeouts import SWEEP_GRACE_MS
from kropki import Options
from kropki.clock import TimeControl
from kropki.colours import ByColour
from tests.live.held_clock import HeldClockServer
from tests.support import backstage, users
from tests.support.clients import play
from tests.support.server import NO_RATE_LIMITS, services_for
from tests.support.waiting import at_once, eventually

MAIN_MS = 2000


# On both in every run, since each has its own way to keep a move and the sweeper apart.
@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def server(request, tmp_path_factory):
    with (
        services_for(request.param) as services,
        HeldClockServer(tmp_path_factory.mktemp("held"), **services, **NO_RATE_LIMITS) as server,
    ):
        yield server


def start_rated(nicks, main_ms, now):
    players = ByColour(*(User.objects.get(nick=nick) for nick in nicks))
    return start_game(Options(), TimeControl(main_ms), players, now, None, is_rated=True).pk


class TimedGame:
    """A rated game between two new members, in which Blue's clock has just started."""

    def __init__(self, server, main_ms=MAIN_MS):
        self._server, self._people = server, [users.new_member(server) for _ in range(2)]
        nicks = [each.nick for each in self._people]
        self.id = server.backstage(start_rated, nicks, main_ms, server.now)
        self.blue, self.red = (each.sit_at(self.id) for each in self._people)
        play(self.blue, self.red, ["aa", "ii"])
        assert self.blue.events[-1]["deadline"] == server.now + main_ms

    def send_move(self):
        return self.blue.send("move", position=2, move="bb")

    def outcome(self, command):
        """Either "move" or "loss", having checked that everything tells of that one alone."""
        is_in_time = self.blue.answer_to(command)["type"] == "ack"
        for socket in (self.blue, self.red):
            socket.wait_for(3)
        game, events = self._server.backstage(backstage.stored, self.id)
        expected = (["move"], "") if is_in_time else (["end"], "W+T")
        assert ([event["kind"] for event in events[2:]], game["result"]) == expected
        assert self.blue.events == self.red.events == [{"type": "event", **each} for each in events]
        record = self._people[0].http.get(f"/games/{self.id}.sgf").text
        assert ("B[bb]" in record, "RE[W+T]" in record) == (is_in_time, not is_in_time)
        rated = self._server.backstage(backstage.rated_games_of, self._people[0].nick)
        assert (rated, "ratings" in events[-1]) == ((0, False) if is_in_time else (1, True))
        return "move" if is_in_time else "loss"


def test_a_move_that_came_at_the_deadline_counts_however_long_it_waits_and_a_later_one_loses(
    server,
):
    timely, late = TimedGame(server), TimedGame(server, MAIN_MS - 1)
    server.advance(MAIN_MS)
    with server.holding_commits():
        commands = timely.send_move(), late.send_move()
        for game in (timely, late):
            # The pong shows that the move before it has arrived.
            game.blue.raw.send('{"type": "ping"}')
            game.blue.next("pong")
        server.advance(SWEEP_GRACE_MS + 1)
        server.wait_for_a_heartbeat()
    assert (timely.outcome(commands[0]), late.outcome(commands[1])) == ("move", "loss")


def test_a_move_that_races_the_sweeper_gives_the_move_or_the_loss_and_never_both(server):
    first, *racing, last = games = [TimedGame(server) for _ in range(8)]
    server.advance(MAIN_MS)
    commands = [first.send_move()]
    first.red.wait_for(3)
    leap = partial(server.advance, SWEEP_GRACE_MS + 1)
    commands += at_once(*(game.send_move for game in racing), leap)[:-1]
    commands.append(last.send_move())
    outcomes = [game.outcome(command) for game, command in zip(games, commands, strict=True)]
    assert (outcomes[0], outcomes[-1]) == ("move", "loss")


def test_the_server_records_a_loss_on_time_when_both_players_have_gone(server):
    timed = TimedGame(server)
    timed.blue.close()
    timed.red.close()
    server.advance(MAIN_MS + SWEEP_GRACE_MS + 1)
    eventually(lambda: server.backstage(backstage.stored, timed.id)[0]["result"])
    game, (*_, end) = server.backstage(backstage.stored, timed.id)
    assert (game["result"], game["ending"], end["clock"]["blue"]) == ("W+T", "time", 0)


def test_measured_lag_is_credited_up_to_a_second(server):
    blue = TimedGame(server).blue
    blue.raw.send('{"type": "ping"}')
    blue.next("pong")
    server.advance(1500)
    blue.raw.send('{"type": "echo"}')
    blue.move("bb")
    assert blue.events[-1]["clock"]["blue"] == MAIN_MS - 500
