import re
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openapi_spec_validator import validate

from runtime import timestamps
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import START, Match

DAY = 24 * 60 * 60 * 1000


def listed(response):
    return re.findall(r'<a href="/games/(\w{12})/">', response.text)


@pytest.fixture
def games(member, other, guest):
    now = timestamps.from_datetime(datetime(2026, 3, 1, 12, tzinfo=UTC))
    drawn = Match(other, guest, now=now + 2 * DAY)
    drawn.send(RED, "accept", offer=drawn.send(BLUE, "offer", kind="draw").seq)
    return {
        "won": Match(member, guest, now=now).won_by(BLUE).id,
        "lost": Match(other, member, NO_TERRITORY, width=15, now=now + DAY).won_by(BLUE).id,
        "drawn": drawn.id,
        "private": Match(guest, member, is_private=True, now=now + 3 * DAY).won_by(RED).id,
        "running": Match(member, other).id,
    }


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", "drawn lost won"),
        ("player=żANETA", "lost won"),
        ("opponent=*Józek", "drawn won"),
        ("player=Żaneta&opponent=Bartek", "lost"),
        ("player=Żaneta&opponent=Żaneta", ""),
        ("player=Żaneta&result=won", "won"),
        ("player=Bartek&result=lost", ""),
        ("player=Żaneta&result=lost", "lost"),
        ("result=draw", "drawn"),
        ("result=blue", "lost won"),
        ("variant=no-territory", "lost"),
        ("size=15x9", "lost"),
        ("ending=resignation&size=9", "won"),
        ("since=2026-03-02", "drawn lost"),
        ("since=2026-03-02&until=2026-03-02&player=Bartek", "lost"),
        ("source=imported", ""),
    ],
)
def test_the_page_and_the_api_filter_alike(client, games, query, names):
    expected = [games[name] for name in names.split()]
    assert listed(client.get(f"/games/?{query}")) == expected
    assert [game["id"] for game in client.get(f"/api/games?{query}").json()["games"]] == expected


@pytest.mark.parametrize(
    "query",
    [
        *("player=nobody", "player=%00", "variant=go", "size=99", "result=won", "ending=x"),
        *("since=yesterday", "until=9999-12-31", "since=2026-02-01&until=2026-01-01"),
        *("after=x", "after=99999999999999999_a", "source=imported&result=lost", "match=x"),
    ],
)
def test_a_bad_filter_gives_a_message(client, query):
    page, api = client.get(f"/games/?{query}"), client.get(f"/api/games?{query}")
    assert (page.status_code, 'role="alert"' in page.text) == (400, True)
    assert (api.status_code, len(api.json()["errors"])) == (400, 1)
    assert client.get(f"/games.sgf?{query}").status_code == 400


def test_a_guest_sees_their_own_games_first_with_the_private_ones(client_of, guest, games):
    assert listed(client_of(guest).get("/games/")) == [
        games[n] for n in ("private", "drawn", "won")
    ]
    assert listed(client_of(guest).get("/games/?player=")) == [
        games[n] for n in ("drawn", "lost", "won")
    ]


def test_a_private_game_opens_only_by_its_link(client_of, member, other, guest, games):
    running = Match(member, guest, is_private=True)
    stranger = client_of(other)
    for path in ("/", "/games/?player=Żaneta", "/players/Żaneta/", "/api/games?player=Żaneta"):
        assert games["private"] not in stranger.get(path).text
        assert running.id not in stranger.get(path).text
    assert stranger.get(f"/api/games/{games['private']}").status_code == 200
    assert stranger.get(running.url).status_code == 200


def test_an_empty_history_says_what_to_do(client_of, member):
    assert "Play one, or import one" in client_of(member).get("/games/").text
    assert "Try fewer filters" in client_of(member).get("/games/?size=10").text


@pytest.mark.parametrize("query", ["", "player=Żaneta"])
def test_paging_is_stable_while_games_end(client, match, query):
    # Three games end at each moment, so that pages break inside a tie.
    played = [match(now=START + index // 3).won_by(BLUE).id for index in range(10)]
    seen, address = [], f"/api/games?limit=4&{query}"
    while address:
        page = client.get(address).json()
        seen += [game["id"] for game in page["games"]]
        address = page["next"]
        match(now=START + 100).won_by(RED)
    assert sorted(seen) == sorted(played)


def test_the_link_to_older_games_keeps_the_filters(client, match):
    oldest, *_ = [match(now=START + index, width=11).won_by(BLUE).id for index in range(21)]
    match(now=START - 1).won_by(BLUE)
    older = re.search(r'rel="next" href="([^"]+)"', client.get("/games/?size=11x9").text)[1]
    assert listed(client.get(f"/games/{older.replace('&amp;', '&')}")) == [oldest]


@pytest.mark.parametrize("path", ["/games/", "/games/?player=", "/api/games", "/players/Żaneta/"])
def test_a_page_s_queries_do_not_grow_with_its_rows(client_of, member, match, path):
    client, counts = client_of(member), []
    for rows in (1, 1, 15):
        for _ in range(rows):
            match().play("aa bb").won_by(BLUE)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_the_api_gives_a_game_s_moves(client, match):
    game = match(NO_TERRITORY).play("cb cc bc gg dc gh cd")
    game.send(RED, "stop")
    answer = client.get(f"/api/games/{game.won_by(BLUE).id}").json()
    assert (answer["players"]["red"], answer["result"], answer["length"]) == ("*Józek", "B+R", 7)
    assert [move["kind"] for move in answer["moves"]] == ["move"] * 7 + ["stop"]
    assert answer["moves"][6]["realms"] == [{"owner": "blue", "ring": "cbdccdbccb"}]


def test_the_api_is_read_only_and_describes_itself(client):
    document = client.get("/api/openapi.json").json()
    validate(document)
    parameters = {each["name"] for each in document["paths"]["/api/games"]["get"]["parameters"]}
    assert parameters > {"player", "opponent", "variant", "size", "result", "ending", "limit"}
    assert client.post("/api/games").status_code == 405
    assert client.get("/api/games?limit=101").json()["errors"].keys() == {"limit"}
