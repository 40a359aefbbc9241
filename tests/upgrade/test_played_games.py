import json

from pydantic import TypeAdapter

from games.play.events import GameEvent, load_events_by_game
from tests.upgrade.release import GAMES, get

FINAL_SCORES = {
    "counted": {"blue": 1, "red": 2},
    "counted with pool points": {"blue": 1, "red": 0},
    "both stopped": {"blue": 3, "red": 0},
    "agreed end": {"blue": 1, "red": 0},
    "resigned": None,
    "lost on time": None,
    "aborted": None,
    "running": None,
}


def test_the_front_page_shows_stored_games_under_the_default_name(upgraded):
    status, page = upgraded.backstage(get, "/")
    assert (status, "<title>Lobby · Kropki</title>" in page) == (200, True)
    assert "Recent results" in page


def test_a_stored_game_gets_the_score_that_decided_it(upgraded):
    def final_score(name):
        _, text = upgraded.backstage(get, f"/api/games/{GAMES[name]['id']}")
        return json.loads(text)["final_score"]

    assert {name: final_score(name) for name in FINAL_SCORES} == FINAL_SCORES
    assert (
        '<span class="score wide-only">1:2</span>'
        in upgraded.backstage(get, "/games/?ending=count")[1]
    )


def stored_events():
    events = dict(load_events_by_game([game["id"] for game in GAMES.values()]))
    return {name: events[game["id"]] for name, game in GAMES.items()}


def test_stored_events_have_today_s_shapes(upgraded):
    events = upgraded.backstage(stored_events)
    shapes = TypeAdapter(dict[str, list[GameEvent]])
    assert shapes.validate_json(json.dumps(events), strict=True) == events
    for name in ("counted", "counted with pool points"):
        assert events[name][-1]["count"]["totals"] == FINAL_SCORES[name]
