"""The front page's weight on a busy site, and its cost as stored games pile up."""

from contextlib import ExitStack
from functools import partial
from typing import Any

from benchmarks.common import real_records, report, report_pairs, run_parts, scratch_site, time_call
from benchmarks.page import new_page, response_sizes
from benchmarks.records import commands_of
from benchmarks.servers import running_server
from kropki import Colour

LIVE_GAMES, ONLOOKERS, INVITATIONS = 8, 184, 50
FEW_GAMES, MANY_GAMES = 1000, 100_000
REPEATS = 41


def weight() -> bool:
    """A member's first visit, in Russian, which has the largest catalog."""
    from tests.support import users

    with running_server() as server, ExitStack() as sockets, new_page(locale="ru") as page:
        _fill_site(server, sockets)
        session_id = users.new_member(server).http.cookies["sessionid"]
        page.context.add_cookies([{"name": "sessionid", "value": session_id, "url": server.url}])
        sizes = response_sizes(page, server.url)
        boards, players = (page.locator(each).count() for each in (".thumbnail", ".players li"))
    details = f"{len(sizes)} requests, with their headers; {boards} boards, {players} players"
    return report("First load of a busy front page, in KB", sum(sizes) / 1000, 120, details)


def _fill_site(server: Any, sockets: ExitStack) -> None:
    from tests.support import users

    records = real_records()
    longest = sorted(records, key=lambda name: -len(records[name].moves))
    for name in longest[:LIVE_GAMES]:
        players = [users.new_member(server) for _ in Colour]
        game_id = server.backstage(_play, *(each.nick for each in players), name)
        for player in players:
            sockets.callback(player.sit_at(game_id).close)
    for number in range(ONLOOKERS):
        member = users.new_member(server)
        if number < INVITATIONS:
            member.invite(), member.invite(clock="days")
        sockets.callback(member.connect("/ws/lobby/?page=/rules/").close)


def _play(blue: str, red: str, name: str) -> str:
    """Stores a real game as running, a few moves before its end."""
    from tests.support import backstage

    record = real_records()[name]
    game_id = backstage.start(blue, red, record.opening.options, None, record.set_up)
    for position, (colour, move) in enumerate(commands_of(record)[:-4]):
        backstage.move(game_id, colour, position, move)
    return str(game_id)


def cost() -> bool:
    """Times a member's request on two copies of a site, in turn, so that drift cancels out."""
    from django.db import connection
    from django.test import Client

    from accounts.models import User
    from games.models import Game
    from tests.support import backstage
    from tests.support.matches import Match

    players = [User.objects.create(nick=nick) for nick in ("Anna", "Borys")]
    finished = Match(*players).play("aa bb").won_by(Colour.BLUE)
    for _ in range(LIVE_GAMES):
        Match(*players).play("aa bb")
    client = Client(HTTP_HOST="localhost")
    client.force_login(players[0])
    few = f"{connection.settings_dict['NAME']}.few"
    backstage.copy_game(finished.id, FEW_GAMES - Game.objects.count())
    connection.cursor().execute("VACUUM INTO %s", [few])
    backstage.copy_game(finished.id, MANY_GAMES - FEW_GAMES)
    files = {connection.settings_dict["NAME"]: MANY_GAMES, few: FEW_GAMES}

    def seconds_with(file: str) -> float:
        connection.close()
        connection.settings_dict["NAME"] = file
        if Game.objects.count() != files[file]:
            raise AssertionError("The site is not the one that should be timed.")
        client.get("/")
        return time_call(partial(client.get, "/"))

    pairs = [[*map(seconds_with, files)] for _ in range(REPEATS)]
    measure = f"The front page with {MANY_GAMES} stored games against {FEW_GAMES}"
    return report_pairs(measure, pairs, 1.5)


if __name__ == "__main__":
    with scratch_site():
        run_parts(cost, weight)
