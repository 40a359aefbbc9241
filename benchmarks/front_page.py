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

    longest = sorted(real_records().values(), key=lambda record: -len(record.moves))
    for record in longest[:LIVE_GAMES]:
        players = [users.new_member(server) for _ in Colour]
        game_id = server.backstage(_play, *(each.nick for each in players), record)
        for player in players:
            sockets.callback(player.sit_at(game_id).close)
    for number in range(ONLOOKERS):
        member = users.new_member(server)
        if number < INVITATIONS:
            member.invite(), member.invite(clock="days")
        sockets.callback(member.connect("/ws/lobby/?page=/rules/").close)


def _play(blue: str, red: str, record: Any) -> str:
    """Stores a real game as running, a few moves before its end."""
    from tests.support import backstage

    game_id = backstage.start(blue, red, record.opening.options, None, record.set_up)
    for position, (colour, move) in enumerate(commands_of(record)[:-4]):
        backstage.move(game_id, colour, position, move)
    return str(game_id)


def cost() -> bool:
    """Times the page against `/rules/`, in turn, so that the machine's drift cancels out."""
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
    shares, times = [], []
    for size in (FEW_GAMES, MANY_GAMES):
        backstage.copy_game(finished.id, size - Game.objects.count())
        pairs = [
            [time_call(partial(client.get, path)) for path in ("/", "/rules/")]
            for _ in range(REPEATS)
        ]
        shares.append(median(front / rules for front, rules in pairs))
        times.append(median(front for front, _ in pairs) * 1e3)
    measure = f"The front page with {MANY_GAMES} stored games against {FEW_GAMES}"
    return report(measure, shares[1] / shares[0], 1.5, f"{times[1]:.1f} and {times[0]:.1f} ms")


PARTS = {part.__name__: part for part in (cost, weight)}

if __name__ == "__main__":
    with scratch_site():
        results = [PARTS[name]() for name in sys.argv[1:] or PARTS]
    sys.exit(0 if all(results) else 1)
