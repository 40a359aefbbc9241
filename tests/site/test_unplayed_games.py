"""Until both players have moved, no ending is rated or counts as played."""

import pytest

from games.ratings.models import Rating
from kropki import Start
from players.services import deletion
from runtime import timestamps
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import Match


def agree(game, kind, asker=BLUE):
    game.send(asker, "offer", kind=kind)
    game.send(asker.opponent, "accept", offer=game.game.seq)


def stop(game, *colours):
    for colour in colours:
        game.send(colour, "stop")
    return game


def take_back_the_reply(game):
    agree(game.play("aa ii"), "takeback", RED)
    game.won_by(BLUE)


def let_stop_expire(game):
    stop(game, BLUE).play("aa ii")
    game.now += 300_000
    game.sweep()


ENDINGS = {
    "resignation": lambda game: game.won_by(BLUE),
    "resignation after one move": lambda game: game.play("aa").won_by(BLUE),
    "agreed draw": lambda game: agree(game, "draw"),
    "both press STOP": lambda game: stop(game, BLUE, RED),
    "two moves of one side after STOP": lambda game: stop(stop(game, BLUE).play("aa ii"), RED),
    "the time after STOP runs out": let_stop_expire,
    "a reply that is taken back": take_back_the_reply,
}


def totals(client, nick):
    results = client.get(f"/api/players/{nick}").json()["results"]
    return sum(count for variant in results.values() for count in variant.values())


@pytest.mark.parametrize("end", ENDINGS.values(), ids=ENDINGS)
def test_an_ending_before_both_have_moved_does_not_count(client, member, other, end):
    game = Match(member, other, NO_TERRITORY, is_rated=True, start=Start.CROSS)
    end(game)
    assert (Rating.objects.count(), totals(client, "Bartek")) == (0, 0)
    answer = client.get(f"/api/games/{game.id}").json()
    assert (answer["rated"], answer["unplayed"], game.events[-1]["unplayed"]) == (False, True, True)
    assert "does not count as played" in client.get(game.url).text


def test_handicap_dots_are_not_a_move(client, member, other):
    Match(member, other, handicap=2).play("aa").won_by(RED)
    assert totals(client, "Bartek") == 0


def test_a_reply_after_stop_counts(client, member, other):
    game = Match(member, other, NO_TERRITORY, is_rated=True).play("aa")
    stop(stop(game, BLUE).play("ii"), RED)
    assert (Rating.objects.count(), totals(client, "Bartek")) == (2, 1)


def test_empty_games_lead_nobody_to_the_leaderboard(client, member, other):
    for winner in (BLUE, RED) * 8:
        Match(member, other, is_rated=True, now=timestamps.now_ms()).won_by(winner)
    assert client.get("/api/leaderboards").json()["territory"] == []


@pytest.mark.parametrize(
    ("end", "result"),
    [
        (lambda game: deletion.delete_account(game.game.sides.red.user), "B+F"),
        (lambda game: game.won_by(RED), "W+F"),
        (lambda game: agree(game, "draw"), "Void"),
        (lambda game: stop(game.play("aa"), RED, BLUE), "B+F"),
        (lambda game: stop(game.play("aa"), BLUE, RED), "B+F"),
        (let_stop_expire, "W+F"),
    ],
    ids=["deletion", "resignation", "draw", "STOP for a reply", "STOP after a move", "STOP first"],
)
def test_in_a_tournament_it_is_an_unrated_forfeit(tournament, end, result):
    [pairing] = tournament(2, stakes="rated", variant="no-territory").start().undecided()
    game = Match.of(pairing.game_id, timestamps.from_datetime(pairing.game.started_at))
    end(game)
    assert (game.game.result, Rating.objects.count()) == (result, 0)
