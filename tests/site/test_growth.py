"""Pages and jobs do no more work on a larger site. benchmarks/growth.py times them in full."""

import pytest
from django.db import connection

from games.lobby import news
from games.lobby.places import places_of
from kropki.clock import TimeControl
from tests.support import backstage
from tests.support.large_site import LargeSite
from tests.support.matches import Match
from tests.support.readings import readings

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps.")

# A text inside a name or a title is looked for in a whole index.
SEARCHES = {
    "/players/?q=anna70 as player",
    "/players/?q=nobody as player",
    "/games/names/?q=Taj as player",
    "/games/names/?q=a as player",
    "/games/names/?q=Zub as player",
    "/games/?player=Zub as player",
    "/players/?q=Zub as player",
    "/games/?player=ann as player",
    "/studies/library/?q=nothing as player",
    "/admin/accounts/user/?q=anna70 as staff",
    "/admin/players/report/?q=anna70 as staff",
    "/admin/players/sanction/?q=anna70 as staff",
}
# A filter that few games pass goes through one player's games, or through the index of imports.
RARE_FILTERS = {
    "/games/?player=player&size=52x52 as player",
    "/games/?player=Tajemnica as player",
    "/games/?player=master+7 as player",
}


def steps_of(read):
    """How many hundreds of instructions SQLite runs for it."""
    calls = []
    connection.connection.set_progress_handler(lambda: calls.append(None), 100)
    try:
        read()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(calls)


@pytest.mark.slow
def test_a_site_three_times_as_large_takes_no_more_steps(world, monkeypatch):
    # So that the smaller site fills these lists too.
    monkeypatch.setattr("notifications.views.MAX_SHOWN", 50)
    monkeypatch.setattr("tournaments.feed.MAX_EVENTS", 5)
    monkeypatch.setattr("games.history.summary.MAX_COUNTED", 20)
    monkeypatch.setattr("players.ranking.MAX_RANK", 50)
    site, reads = LargeSite(world), readings(world, roles=["player"])
    steps = {name: [] for name in reads.keys() - SEARCHES - RARE_FILTERS}
    for members in (4000, 12_000):
        site.grow_to(members)
        for name, counts in steps.items():
            counts.append(steps_of(reads[name]))
    assert {name: each for name, each in steps.items() if each[1] > 2 * each[0] + 20} == {}


def test_what_is_read_every_second_passes_over_correspondence_games(member, other):
    def read():
        news.find_outdated({member.pk: news.Standing({}, {})})
        places_of([member.pk])

    game_id = Match(member, other, control=TimeControl.correspondence(3)).id
    before = steps_of(read)
    backstage.copy_game(game_id, 100)
    assert steps_of(read) <= before + 1
