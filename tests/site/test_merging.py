"""What a visitor or a guest has made follows them into an account."""

from datetime import date

import pytest

from accounts.models import Relationship, User
from games.correspondence import vacations
from games.lobby import invitations, pairing
from games.models import Game, Invitation, PrivateBoard, Seek
from games.ratings.models import Rating
from kropki import Options
from kropki.clock import DAY_MS, TimeControl
from puzzles.models import Solver
from runtime import timestamps
from tests.puzzles.examples import LADDER
from tests.site.test_puzzles import ask, solve
from tests.support.clients import PASSWORD
from tests.support.matches import START, Match
from tests.support.puzzles import TWO_MOVES, TWO_WAYS

CORRESPONDENCE = TimeControl.correspondence(3)
RECORD = {"text": "(;GM[40]SZ[9]RU[russian];B[aa];W[bb])"}


def log_in(client, nick="Żaneta"):
    assert client.post("/accounts/login/", {"username": nick, "password": PASSWORD}).url == "/"


def sign_up(client):
    client.post("/accounts/signup/", {"nick": "Ola", "password1": PASSWORD, "password2": PASSWORD})


@pytest.mark.parametrize("enter", [log_in, sign_up])
def test_puzzles_and_an_import_follow_a_visitor_whom_the_import_made_a_guest(client, member, enter):
    for problem in (TWO_WAYS, TWO_MOVES, LADDER):
        solve(client, problem)
    rating = Solver.objects.get().value
    client.post("/accounts/preferences/", {"theme": "dark"})
    client.post("/games/import/", RECORD)
    enter(client)
    user = client.get("/").context["user"]
    assert (user.is_guest, user.imports.count(), user.preferences["theme"]) == (False, 1, "dark")
    assert (user.solver.value, user.solver.first_tries.count()) == (rating, 3)


@pytest.mark.parametrize("is_guest", [False, True])
def test_puzzles_are_added_to_the_accounts_own_and_its_first_tries_stand(
    client, client_of, member, guest, is_guest
):
    client = client_of(guest) if is_guest else client
    ask(client_of(member), TWO_WAYS, "ee")
    before = Solver.objects.get().value
    solve(client, TWO_WAYS)
    solve(client, TWO_MOVES)
    log_in(client)
    solver = Solver.objects.get()
    assert set(solver.first_tries.values_list("puzzle", "is_right", "is_mastered")) == {
        (TWO_WAYS.id, False, True),
        (TWO_MOVES.id, True, True),
    }
    assert (solver.user, solver.games, solver.day_streak) == (member, 2, 1)
    assert solver.value > before


@pytest.mark.parametrize(("last_day", "days"), [(9, 5), (11, 6), (12, 7), (13, 2)])
def test_runs_of_days_with_a_puzzle_join_where_they_touch(client_of, member, guest, last_day, days):
    Solver.objects.create(user=member, days=5, solved_on=date(2020, 1, 10))
    Solver.objects.create(user=guest, days=2, solved_on=date(2020, 1, last_day))
    log_in(client_of(guest))
    assert Solver.objects.get().days == days


def test_games_invitations_entries_and_notifications_follow_a_guest(
    client_of, member, other, guest, tournament
):
    played = Match(guest, other).play("aa bb")
    played.send(played.game.colour_of(other.pk), "resign")
    running = Match(guest, other, control=CORRESPONDENCE).play("aa bb")
    PrivateBoard.objects.create(game=running.game, colour="blue", user=guest, notes="cc")
    sent = invitations.invite(guest, Options(), CORRESPONDENCE)
    received = invitations.invite(other, Options(), CORRESPONDENCE, invitee=guest)
    Relationship.objects.create(owner=guest, other=other, kind="follows")
    Rating.objects.create(user=member, variant="territory", value=1900)
    pairing.wait(guest, ["territory-15"], START)
    cup = tournament(0, allows_guests="on")
    client = client_of(guest)
    client.post(f"{cup.url}join/")
    log_in(client)

    assert {seat.game_id for seat in member.seats.all()} == {played.id, running.id}
    assert (running.game.result, member.private_boards.get().notes) == ("", "cc")
    assert set(Invitation.objects.open().values_list("pk", "inviter", "invitee")) == {
        (sent.pk, member.pk, None),
        (received.pk, other.pk, member.pk),
    }
    assert "Bartek invites you" in client.get("/inbox/").text
    assert member.relationships.get().other == other
    assert list(Seek.objects.values_list("user", "ratings")) == [
        (member.pk, {"territory-15": 1900})
    ]
    assert cup.stored.entries.get().user == member


def test_nobody_comes_to_play_invite_or_follow_themselves(client_of, member, guest):
    match = Match(guest, member, control=CORRESPONDENCE).play("aa bb")
    invitations.invite(guest, Options(), CORRESPONDENCE, invitee=member)
    Relationship.objects.create(owner=guest, other=member, kind="follows")
    log_in(client_of(guest))
    assert (match.game.result, match.game.sides.blue.user) == ("W+F", guest)
    assert not Invitation.objects.open().exists()
    assert not member.relationships.exists()


def test_the_account_keeps_its_preferences_and_one_copy_of_an_import(client_of, member, guest):
    for user, theme in ((member, "light"), (guest, "dark")):
        client = client_of(user)
        client.post("/games/import/", RECORD)
        client.post("/accounts/preferences/", {"theme": theme})
    log_in(client)
    member.refresh_from_db()
    assert (Game.objects.get().imported.importer, member.preferences["theme"]) == (member, "light")


def test_a_bot_does_not_take_over_a_persons_game(client_of, member, other, guest):
    User.objects.filter(pk=member.pk).update(is_bot=True)
    Match(guest, other).play("aa bb")
    log_in(client_of(guest))
    assert not member.seats.exists()


def test_the_account_s_vacation_covers_the_games_that_join_it(client_of, member, other, guest):
    game = Match(guest, other, control=CORRESPONDENCE, now=timestamps.now_ms()).play("aa bb")
    vacations.begin(member, 20, game.now)
    log_in(client_of(guest))
    game.now += 4 * DAY_MS
    assert (game.sweep(), game.game.sides.blue.user) == ("", member)


def test_a_guest_s_place_in_a_tournament_replaces_the_account_s_request(
    client_of, other, guest, tournament
):
    played = tournament(0, allows_guests="on", needs_approval="on")
    for user in (other, guest):
        played.join(user.nick)
    played.manage("approve", entry=played.entry(guest.nick).pk)
    log_in(client_of(guest), other.nick)
    assert list(played.stored.entries.values_list("user", "status")) == [(other.pk, "active")]
