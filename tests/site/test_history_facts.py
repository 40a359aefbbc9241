"""The scores and dates that the history shows."""

import re
from datetime import UTC, datetime

import pytest

from kropki.clock import TimeControl
from runtime import timestamps
from tests.site.test_history import listed
from tests.site.test_history_names import imported
from tests.support.diagrams import BLUE, NO_TERRITORY, RED

HALF_PAST_MIDNIGHT_IN_WARSAW = timestamps.from_datetime(datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
# Blue closes a realm round one dot, and Red leaves two dots in open pools.
ONE_CLOSED_TWO_OPEN = "ba bb ab gb cb fc bc.bacbbcabba hc gc gd gg gf ai fg bi hg ci gh"


def scores(page):
    return re.findall(r'class="score wide-only">([^<]*)<', page.text)


def counted(match):
    match.send(RED, "accept", offer=match.send(BLUE, "offer", kind="count").seq)
    return match


@pytest.mark.parametrize(
    ("moves", "outcome", "score", "captures"),
    [
        (ONE_CLOSED_TWO_OPEN, "Red wins by 1 dot", "1:2", (1, 0)),
        ("ba ii ca ih da ig ab if eb ie bc id cc ic dc hi", "Blue wins by 1 dot", "1:0", (0, 0)),
    ],
)
def test_a_counted_game_shows_the_count(client, match, moves, outcome, score, captures):
    game = counted(match().play(moves))
    for address in ("/games/", "/players/Żaneta/"):
        page = client.get(address)
        assert (outcome in page.text, scores(page)) == (True, [score])
    found = client.get(f"/api/games/{game.id}").json()
    assert tuple(found["score"].values()) == captures
    assert "{blue}:{red}".format(**found["final_score"]) == score


def test_a_game_ended_by_captures_shows_them(client, match):
    match(NO_TERRITORY, instant_win=1).play("ba bb ab ii cb ih bc")
    assert scores(client.get("/games/")) == ["1:0"]


def test_a_game_that_no_score_decided_shows_none(client, match):
    game = match(NO_TERRITORY).play("ba bb ab ii cb ih bc").won_by(RED)
    assert scores(client.get("/games/")) == []
    assert client.get(f"/api/games/{game.id}").json()["final_score"] is None


def test_half_a_dot_of_komi_is_in_the_score_and_the_margin(client):
    imported(None, "KM[0.5]RE[W+0.5]")
    page = client.get("/games/")
    assert (scores(page), "Red wins by 0.5 dots" in page.text) == (["0:0.5"], True)


@pytest.mark.parametrize(
    ("zone", "day"), [("Europe/Warsaw", 2), ("America/New_York", 1), ("../etc/passwd", 1)]
)
def test_pages_show_and_find_a_game_on_the_reader_s_day(client, match, zone, day):
    game = match(now=HALF_PAST_MIDNIGHT_IN_WARSAW).won_by(BLUE)
    client.cookies["time_zone"] = zone
    for address in ("/games/", game.url, "/players/Żaneta/"):
        assert f">{day} March 2026</time>" in client.get(address).text
    for player in ("", "Żaneta"):
        for asked in (1, 2):
            query = f"player={player}&since=2026-03-0{asked}&until=2026-03-0{asked}"
            assert listed(client.get(f"/games/?{query}")) == [game.id] * (asked == day)


@pytest.mark.parametrize("minutes_played", [0, 40])
def test_a_game_s_files_have_the_day_that_its_page_shows(client, match, minutes_played):
    game = match(
        control=TimeControl.correspondence(1),
        now=HALF_PAST_MIDNIGHT_IN_WARSAW - minutes_played * 60_000,
    )
    game.now = HALF_PAST_MIDNIGHT_IN_WARSAW
    game.play("aa bb").won_by(BLUE)
    client.cookies["time_zone"] = "Europe/Warsaw"
    file = client.get(f"/games/{game.id}.sgf")
    assert "DT[2026-03-02]" in file.text
    assert file["Content-Disposition"].endswith("2026-03-02.sgf")
    assert b"DT[2026-03-02]" in client.get("/games.sgf?tz=Europe/Warsaw").getvalue()


def test_the_api_keeps_to_utc_unless_it_is_given_a_zone(client, match):
    match(now=HALF_PAST_MIDNIGHT_IN_WARSAW).won_by(BLUE)
    client.cookies["time_zone"] = "Europe/Warsaw"

    def ends(query):
        return [game["ended_at"] for game in client.get(f"/api/games?{query}").json()["games"]]

    assert ends("since=2026-03-02") == []
    assert ends("since=2026-03-01") == ["2026-03-01T23:30:00Z"]
    assert ends("since=2026-03-02&tz=Europe/Warsaw") == ["2026-03-02T00:30:00+01:00"]
    assert "tz" in client.get("/api/games?tz=Mars").json()["errors"]


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
@pytest.mark.parametrize(
    ("written", "shown", "day"),
    [
        ("DT[2010.03.09]", "9 March 2010", "2010-03-09"),
        ("DT[2016-05-07 23:30:00]", "7 May 2016", "2016-05-07"),
        ("DT[2019-04]", "April 2019", "2019-04-01"),
        ("DT[2019]", "2019", "2019-01-01"),
    ],
)
def test_a_record_s_date_is_the_same_in_every_zone(client, zone, written, shown, day):
    game = imported(None, written)
    client.cookies["time_zone"] = zone
    page = client.get(f"/games/?since={day}&until={day}")
    assert (listed(page), f">{shown}</time>" in page.text) == ([game], True)


def test_a_year_or_a_month_is_found_by_any_of_its_days(client):
    dates = ("2019-07-01", "2019-06", "2019", "2019-06-01", "2019-05", "2019-01-01", "2018", "2020")
    games = [imported(None, f"DT[{each}]") for each in dates]
    assert listed(client.get("/games/?since=2019-06-15&until=2019-12-31")) == games[:3]


def test_a_record_with_no_date_is_under_no_day(client):
    imported(None, "")
    assert "date unknown" in client.get("/games/").text
    assert listed(client.get("/games/?since=2000-01-01")) == []


@pytest.mark.parametrize("query", ["since=0001-01-01", "until=0001-01-01", "until=2999-12-31"])
def test_the_ends_of_the_calendar_are_searched_like_any_day(client, query):
    assert client.get(f"/games/?{query}&tz=Pacific/Auckland").status_code == 200
