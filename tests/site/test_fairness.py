"""Nobody loses a game that they never came to, and nobody waits for a player who is gone."""

import pytest

from games.lobby import invitations, pairing
from games.models import Game, Invitation, Seat, Seek
from kropki import Options
from kropki.clock import TimeControl
from players.models import Sanction
from players.services import deletion, moderation
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import START, Match

CLOCK = TimeControl(180_000, 15_000)
HOUR, YEAR = 3_600_000, 365 * 24 * 3_600_000


def open_inviters():
    return [invitation.inviter for invitation in Invitation.objects.open()]


def test_a_game_that_begins_withdraws_both_players_other_invitations(
    client_of, member, other, guest, staff
):
    first, second = (invitations.invite(member, Options(), CLOCK) for _ in range(2))
    invitations.invite(other, Options(), None, by_link=True)
    invitations.invite(staff, Options(), CLOCK, invitee=member)
    game = invitations.accept(first.pk, other)
    assert open_inviters() == [staff]
    late = client_of(guest).post(second.get_absolute_url())
    assert (late.status_code, Game.objects.count()) == (409, 1)
    assert "its author began another game" in late.text
    assert client_of(member).get(second.get_absolute_url()).url == game.get_absolute_url()


def test_play_now_withdraws_invitations_and_the_computer_does_not(client_of, member, other):
    invitations.invite(member, Options(), CLOCK)
    client_of(member).post("/computer/")
    assert open_inviters() == [member]
    for player in (member, other):
        pairing.wait(player, ["territory-15"], START)
    pairing.pair({(member.pk, "territory-15"), (other.pk, "territory-15")}, START)
    assert open_inviters() == []


@pytest.mark.parametrize("control", [CLOCK, None])
@pytest.mark.parametrize(("moves", "result"), [("", "Void"), ("aa", "Void"), ("aa bb", "W+")])
def test_waiting_loses_only_a_game_in_which_both_have_moved(member, other, control, moves, result):
    match = Match(other, member, control=control, is_rated=True).play(moves)
    match.now += YEAR
    assert match.sweep().startswith(result)
    assert member.ratings.exists() == match.game.affects_ratings == (result != "Void")


def test_a_claim_before_both_have_moved_aborts(member, other):
    match = Match(other, member, control=TimeControl(HOUR), is_rated=True).play("aa")
    Seat.objects.filter(user=member).update(away_since=match.now)
    match.now += 130_000
    match.send(BLUE, "claim")
    assert (match.game.result, member.ratings.exists()) == ("Void", False)


def test_stop_does_not_rate_a_player_who_never_came(client, member, other):
    match = Match(other, member, NO_TERRITORY, CLOCK, is_rated=True).play("aa")
    match.send(BLUE, "stop")
    match.now += HOUR
    assert (match.sweep(), member.ratings.exists()) == ("0", False)
    assert client.get(f"/api/games/{match.id}").json()["rated"] is False


@pytest.mark.parametrize("asker", [BLUE, RED])
@pytest.mark.parametrize(
    ("handicap", "ending", "keeps_colours"),
    [(0, "resign", False), (3, "resign", True), (0, "abort", True)],
)
def test_a_rematch_swaps_colours_unless_that_would_be_unfair(
    client_of, member, other, asker, handicap, ending, keeps_colours
):
    match = Match(member, other, handicap=handicap)
    match.send(RED, ending)
    for player in (member, other) if asker is BLUE else (other, member):
        client_of(player).post(f"{match.url}rematch/")
    assert Game.objects.running().get().sides.blue.user == (member if keeps_colours else other)


def test_a_ban_ends_games_and_invitations_at_once(client_of, member, other, guest, staff):
    played, unplayed = Match(member, other, is_rated=True).play("aa bb"), Match(guest, member)
    sent = invitations.invite(member, Options(), None)
    received = invitations.invite(other, Options(), None, invitee=member)
    moderation.sanction(staff, member, Sanction.Kind.BAN)
    assert (played.game.result, unplayed.game.result, open_inviters()) == ("W+F", "Void", [])
    assert played.events[-1]["cause"] == {"reason": "banned", "colour": "blue"}
    opponent = client_of(other)
    assert "Blue was banned" in opponent.get(played.url).text
    assert "Red was banned" in opponent.get("/games/?player=").text
    assert "its author has left the site" in opponent.get(sent.get_absolute_url()).text
    assert "Żaneta has left the site" in opponent.get("/").text
    assert "the invited player has left" in opponent.get(received.get_absolute_url()).text


def test_a_guest_who_logs_out_leaves_nothing_open(client_of, member, guest):
    match = Match(member, guest).play("aa bb")
    invitation = invitations.invite(guest, Options(), CLOCK)
    pairing.wait(guest, ["territory-15"], START)
    client_of(guest).post("/accounts/logout/")
    assert client_of(member).post(invitation.get_absolute_url()).status_code == 409
    assert (match.game.result, Seek.objects.exists()) == ("B+F", False)
    assert "Red, a guest, logged out for good" in client_of(member).get(match.url).text


def test_a_member_who_logs_out_keeps_games_and_invitations(client_of, member, other):
    match = Match(member, other).play("aa bb")
    invitations.invite(member, Options(), CLOCK)
    client_of(member).post("/accounts/logout/")
    assert (match.game.result, open_inviters()) == ("", [member])


@pytest.mark.parametrize(("stopper", "ending"), [(BLUE, ""), (RED, "stop-expired")])
def test_after_stop_a_banned_player_does_not_lose_by_absence(member, other, staff, stopper, ending):
    match = Match(member, other, NO_TERRITORY).play("aa ii")
    match.send(stopper, "stop")
    moderation.sanction(staff, member, Sanction.Kind.BAN)
    assert (match.game.ending, match.game.winner) == (ending, "")


def test_deleting_an_account_resigns_with_the_reason(client, member, other):
    match = Match(member, other).play("aa bb")
    deletion.delete_account(member)
    assert match.game.result == "W+R"
    assert "account was deleted" in client.get(match.url).text
