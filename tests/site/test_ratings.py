from datetime import timedelta
from random import Random
from statistics import correlation

import pytest
from django.utils import timezone

from accounts.models import User
from games.models import Game
from games.ratings import services as ratings
from games.ratings.models import Rating
from kropki.glicko import Strength
from runtime import timestamps
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import Match


def test_glickman_s_worked_example():
    games = [(Strength(1400, 30), 1), (Strength(1550, 100), 0), (Strength(1700, 300), 0)]
    rating, deviation, volatility = Strength(1500, 200, 0.06).after(games)
    # The paper rounds between its steps, which moves the rating's last digit by one.
    assert rating == pytest.approx(1464.06, abs=0.01)
    assert round(deviation, 2) == 151.52
    assert volatility == pytest.approx(0.05999, abs=0.00001)


def test_ratings_recover_the_order_of_known_strengths():
    random, truth = Random(1), [1000 + 200 * rank for rank in range(6)]
    players = [Rating() for _ in truth]
    for _ in range(500):
        one, other = random.sample(range(len(truth)), 2)
        wins = random.random() < 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
        ratings.add_game(players[one], players[other], BLUE if wins else RED, timezone.now())
    found = [rating.value for rating in players]
    assert found == sorted(found)
    assert correlation(found, truth) > 0.98


def test_the_stakes_shown_are_the_change_made(client_of, member, other):
    link = client_of(member).post("/invitations/new/", {"stakes": "rated"}).url
    assert "+162 for a win, +0 for a draw, −162 for a loss" in client_of(other).get(link).text
    game = Match(member, other, NO_TERRITORY, is_rated=True)
    assert "+162 for a win" in client_of(member).get(game.url).text
    game.play("aa bb")
    assert game.won_by(BLUE).events[-1]["ratings"]["red"] == {"before": 1500, "after": 1338}
    assert [(each.variant, str(each)) for each in member.ratings.all()] == [
        ("no-territory", "1662?")
    ]
    assert "+162" in client_of(member).get(game.url).text


def test_a_result_that_is_not_stored_changes_no_rating(member, other, monkeypatch):
    game = Match(member, other, is_rated=True).play("aa bb")
    monkeypatch.setattr("games.play.locking._save", lambda changed: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.won_by(BLUE)
    assert (Rating.objects.count(), game.game.result) == (0, "")


def test_which_games_are_unrated(member, other, guest):
    Match(member, other).play("aa bb").won_by(BLUE)
    Match(member, guest, is_rated=True).play("aa bb").won_by(BLUE)
    Match(member, other, is_rated=True, handicap=2).play("aa bb").won_by(BLUE)
    Match(member, None, is_rated=True, level=1).play("aa bb").won_by(BLUE)
    Match(member, other, is_rated=True).play("aa").send(RED, "abort")
    assert (Game.objects.running().count(), Rating.objects.count()) == (0, 0)


def test_the_leaderboard_has_active_established_players(client):
    now = timezone.now()
    for nick, value, deviation, days, is_banned in [
        ("Second", 1600, 60, 1, False),
        ("First", 1900, 60, 29, False),
        ("Newcomer", 2000, 200, 1, False),
        ("Absent", 2100, 60, 31, False),
        ("Cheat", 2200, 60, 1, True),
    ]:
        user = User.objects.create(nick=nick, is_banned=is_banned)
        played_at = now - timedelta(days=days)
        user.ratings.create(
            variant="territory", value=value, deviation=deviation, played_at=played_at
        )
    page = client.get("/leaderboard/").text
    assert page.index("First") < page.index("Second")
    assert page.index("Second") < page.index("Newcomer")
    assert not any(nick in page for nick in ("Absent", "Cheat"))


def test_a_profile_shows_results_a_graph_and_the_score_against_me(client_of, member, other):
    for winner in (BLUE, BLUE, RED):
        Match(member, other, is_rated=True, now=timestamps.now_ms()).play("aa bb").won_by(winner)
    page = client_of(other).get("/players/żaneta/").text
    assert "you won 1, drew 0 and lost 2" in page
    assert "Won</dt><dd>2</dd>" in page
    assert page.partition('polyline points="')[2].partition('"')[0].count(",") == 4
