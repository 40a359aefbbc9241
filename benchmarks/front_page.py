"""The front page's weight on a busy site, and its cost as stored games pile up."""

import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.common import real_records, report, scratch_site, time_call
from benchmarks.records import commands_of
from kropki import Colour
from tests.support.chromium import installed_chromium
from tests.support.server import NO_RATE_LIMITS, Server

LIVE_GAMES, ONLOOKERS, INVITATIONS = 8, 184, 50
FEW_GAMES, MANY_GAMES = 1000, 100_000
REPEATS = 41


def weight() -> bool:
    """A member's first visit, in Russian, which has the largest catalog."""
    from tests.support import users

    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), **NO_RATE_LIMITS) as server,
        ExitStack() as sockets,
        sync_playwright() as playwright,
    ):
        _fill_site(server, sockets)
        browser = playwright.chromium.launch(executable_path=installed_chromium())
        context = browser.new_context(locale="ru")
        session_id = users.new_member(server).http.cookies["sessionid"]
        context.add_cookies([{"name": "sessionid", "value": session_id, "url": server.url}])
        page = context.new_page()
        session = context.new_cdp_session(page)
        sizes: list[int] = []
        session.send("Network.enable")
        session.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        page.goto(server.url, wait_until="networkidle")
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
    many_ms, few_ms = (median(each) * 1e3 for each in zip(*pairs, strict=True))
    ratio = median(many / few for many, few in pairs)
    measure = f"The front page with {MANY_GAMES} stored games against {FEW_GAMES}"
    return report(measure, ratio, 1.5, f"{many_ms:.1f} and {few_ms:.1f} ms")


PARTS = {part.__name__: part for part in (cost, weight)}

if __name__ == "__main__":
    with scratch_site():
        results = [PARTS[name]() for name in sys.argv[1:] or PARTS]
    sys.exit(0 if all(results) else 1)
