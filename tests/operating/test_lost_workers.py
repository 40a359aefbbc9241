"""One of two workers is cut off or frozen, and its players lose no time by it."""

from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from games.play.timeouts import SWEEP_GRACE_MS
from kropki import Options
from kropki.clock import TimeControl
from realtime.models import Worker
from realtime.workers import HEARTBEAT_TIMEOUT_MS
from tests.operating.test_outages import start_game
from tests.support import backstage, services
from tests.support.clients import Person
from tests.support.proxy import Proxy
from tests.support.server import Server
from tests.support.waiting import eventually


@pytest.mark.slow
def test_a_worker_that_alone_loses_the_database_sends_its_players_on_with_their_time(
    site, tmp_path
):
    port = urlsplit(site.database.url).port
    with Proxy(SimpleNamespace(port=port)) as proxy:
        url = site.database.url.replace(str(port), str(urlsplit(proxy.url).port))
        settings = site.one.environment | {"DATABASE_URL": url}
        with Server(tmp_path, **settings) as cut_off:
            _, blue, red = start_game(site.one, cut_off)
            assert blue.next("presence", blue=True, red=True)
            blue.move("cc")
            proxy.pause()
            assert blue.next("event", kind="downtime")["time_given"] > HEARTBEAT_TIMEOUT_MS
            with pytest.raises(ConnectionClosed) as closed:
                red.next("never")
            assert closed.value.rcvd.code == 4503


def heartbeats():
    """Each worker's latest."""
    return dict(Worker.objects.order_by("seen_at").values_list("name", "seen_at"))


@pytest.mark.parametrize("is_mid_heartbeat", [False, True], ids=["idle", "holding its row"])
def test_a_player_who_may_be_stuck_connecting_to_a_frozen_worker_gets_time_back(
    site, is_mid_heartbeat
):
    people = Person.guest(site.one), Person.guest(site.one)
    terms = *(each.nick for each in people), Options(), TimeControl(1)
    eventually(lambda: len(site.one.backstage(heartbeats)) == 2)
    with ExitStack() as outage, ExitStack() as locks:
        # Both stand still while the game is set up, so that it does not matter how long that takes.
        with services.frozen(site.one.process):
            outage.enter_context(services.frozen(site.other.process))
            game_id = site.one.backstage(backstage.start, *terms)
            site.one.backstage(backstage.move, game_id, "blue", 0, "aa")
            if is_mid_heartbeat:
                rows = "SELECT FROM games_worker FOR UPDATE SKIP LOCKED"
                locks.enter_context(services.holding_locks(site.database, rows))
        blue = people[0].sit_at(game_id)
        # By then the sweeper has had a turn with the other worker counted as down.
        swept = blue.events[0]["deadline"] + HEARTBEAT_TIMEOUT_MS + SWEEP_GRACE_MS
        eventually(lambda: max(site.one.backstage(heartbeats).values()) > swept)
        locks.close()
        assert blue.next("event", seq=2)["kind"] == "downtime"
