from importlib import import_module
from random import Random

import pytest
from django.apps import apps
from django.db import transaction

from accounts.models import User
from bots.services import refusal_to_convert
from games.models import Game, Seat
from games.ratings.models import Rating
from kropki import Variant
from kropki.clock import DAY_MS
from players.models import Report, Sanction
from players.services import deletion
from tests.support.diagrams import BLUE, RED
from tests.support.matches import START, Match
from tests.support.tasks import run_tasks

NICKS = ("Cheat", "Ala", "Ola", "Ela", "Leaver")


@pytest.fixture
def people():
    return {nick: User.objects.create(nick=nick) for nick in NICKS}


@pytest.fixture
def press(client_of, staff):
    def press(user, action):
        page = f"/admin/accounts/user/{user.pk}/change/"
        return client_of(staff).post(page, {"deed": action}, follow=True).text

    return press


@pytest.fixture
def in_small_parts(monkeypatch):
    monkeypatch.setattr("games.play.recalculation.GAMES_IN_A_PART", 3)


def play(blue, red, winner=BLUE, now=START, variant=Variant.TERRITORY):
    game = Match(blue, red, variant, is_rated=True, now=now).play("aa bb")
    if winner:
        return game.won_by(winner)
    game.send(BLUE, "offer", kind="draw")
    game.send(RED, "accept", offer=game.game.seq)
    return game


def play_season(people, without=None):
    """Games on two rule sets over some weeks. They do not end in the order of their times."""
    random = Random(3)
    for _ in range(24):
        nicks, winner = random.sample(NICKS, 2), random.choice([BLUE, RED, None])
        now, variant = START + random.randrange(30) * DAY_MS, random.choice([*Variant][:2])
        if without not in nicks:
            play(*map(people.get, nicks), winner, now, variant)
    deletion.delete_account(User.objects.get(nick="Leaver"))


def figures():
    """Every member's ratings, and those of each game that changed any, to the last digit."""
    ratings = Rating.objects.filter(games__gt=0, user__isnull=False).order_by("user", "variant")
    seats = Seat.objects.filter(rating_after__isnull=False).order_by("pk")
    columns = "user", "variant", "value", "deviation", "volatility", "games", "played_at"
    return [
        *ratings.values_list(*columns),
        *seats.values_list("name", "rating_before", "rating_after", "was_provisional"),
    ]


def figures_if(happen):
    with transaction.atomic():
        happen()
        found = figures()
        transaction.set_rollback(True)
    return found


def test_ratings_are_as_if_the_games_were_never_played_and_come_back_exactly(people, press):
    without = figures_if(lambda: play_season(people, without="Cheat"))
    play_season(people)
    before = figures()
    press(people["Cheat"], "annul")
    assert figures() == without != before
    press(people["Cheat"], "restore")
    assert figures() == before
    assert [*Sanction.objects.order_by("pk").values_list("kind", flat=True)] == ["annul", "restore"]


def test_games_that_end_during_the_recalculation_are_part_of_it(people, press, in_small_parts):
    cheat, ala, ola, ela, _ = people.values()

    def season(without=None, midway=lambda: None):
        play_season(people, without)
        running = without or Match(cheat, ala, is_rated=True).play("aa bb")
        midway()
        play(ala, ola)
        if not without:
            running.won_by(BLUE)
        play(ela, ala, None)

    without, with_all = figures_if(lambda: season("Cheat")), figures_if(season)
    season(midway=lambda: press(cheat, "annul"))
    assert figures() != without
    run_tasks()
    assert figures() == without
    press(cheat, "restore")
    run_tasks()
    assert figures() == with_all


def test_undoing_it_midway_starts_afresh(people, press, in_small_parts):
    play_season(people)
    before = figures()
    press(people["Cheat"], "annul")
    assert figures() != before
    press(people["Cheat"], "restore")
    run_tasks()
    assert figures() == before


def test_the_upgrade_finds_the_order_of_games_and_the_ratings_of_deleted_accounts(people, press):
    without = figures_if(lambda: play_season(people, without="Cheat"))
    play_season(people)
    before = figures()
    apps.get_model("games", "RatedGame").objects.all().delete()
    Rating.objects.filter(user=None).delete()
    import_module("games.migrations.0016_fill_rated_games").fill_rated_games(apps, None)
    press(people["Cheat"], "annul")
    assert figures() == without
    press(people["Cheat"], "restore")
    assert figures() == before


def test_a_game_of_two_cheaters_counts_only_when_both_are_cleared(press, member, other):
    game = play(member, other)
    states = []
    for user, action in ((member, "annul"), (other, "annul"), (member, "restore")):
        press(user, action)
        states.append(game.game.affects_ratings)
    press(other, "restore")
    assert [*states, game.game.affects_ratings] == [False, False, False, True]


def test_it_asks_first_and_is_done_once(client_of, staff, press, member, other):
    play(member, other)
    address = f"/admin/accounts/user/{member.pk}/change/"
    assert 'name="confirm" value="annul"' in client_of(staff).get(address).text
    question = client_of(staff).get(address, {"confirm": "annul"}).text
    assert "Annul the games of Żaneta (1)?" in question
    assert not Sanction.objects.exists()
    answers = [press(member, "annul") for _ in range(2)]
    assert ["nothing was changed" in answer for answer in answers] == [False, True]
    assert Sanction.objects.values_list("moderator", "target").get() == (staff.pk, member.pk)


def test_the_games_of_staff_are_not_annulled(press, staff, other):
    game = play(staff, other)
    assert "Staff cannot be sanctioned" in press(staff, "annul")
    assert game.game.affects_ratings


def test_the_game_says_so_and_leaves_the_results(client, press, member, other):
    game, with_computer = play(member, other), Match(member, None).play("aa bb").won_by(BLUE)
    press(member, "annul")
    for address in (game.url, "/games/", "/players/Bartek/"):
        assert "Moderators annulled this game" in client.get(address).text
    assert "annulled" not in client.get(with_computer.url).text
    answer = client.get(f"/api/games/{game.id}").json()
    assert (answer["annulled"], answer["rated"], answer["ratings"]) == (True, False, None)
    victim = client.get("/api/players/Bartek").json()
    assert (victim["ratings"], victim["results"]["territory"]["lost"]) == ({}, 0)


def test_an_opponent_is_told_once_even_across_a_block(client_of, press, member, other):
    for _ in range(2):
        play(member, other)
    victim = client_of(other)
    victim.post("/players/Żaneta/tie/", {"tie": "block"})
    assert other.relationships.exists()
    told = []
    for action in ("annul", "restore"):
        press(member, action)
        run_tasks()
        inbox = victim.get("/inbox/").text
        told.append(
            [inbox.count(f"{done} your games against Ż") for done in ("annulled", "restored")]
        )
    assert told == [[1, 0], [0, 1]]


def test_a_cheater_cannot_become_a_bot_while_the_games_are_annulled(press, member, other):
    play(member, other)
    press(member, "annul")
    assert refusal_to_convert(member).code == "has-rated-games"


def test_deleting_the_account_is_no_escape(client_of, staff, member, other):
    play(member, other)
    report = Report.objects.create(accused=member, reporter=other, reason="cheating")
    deletion.delete_account(member)
    before, moderator = figures(), client_of(staff)
    moderator.post(f"/admin/players/report/{report.pk}/change/", {"deed": "annul"})
    run_tasks()
    assert figures() == []
    assert "your games against (deleted account)" in client_of(other).get("/inbox/").text
    entry = f"/admin/players/sanction/{Sanction.objects.get().pk}/change/"
    assert "Restore the games" in moderator.get(entry).text
    moderator.post(entry, {"deed": "restore"})
    assert (figures(), Game.objects.counted().count()) == (before, 1)


def test_places_in_a_tournament_move_up_and_back(tournament, press):
    played = tournament(4, stakes="rated").start().play_out()
    winners = []
    for action in ("annul", "restore"):
        press(User.objects.get(nick="P1"), action)
        winners.append(played.stored.entries.get(place=1).user.nick)
    assert winners == ["P2", "P1"]
