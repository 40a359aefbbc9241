"""A wait through Play now, while the player is on other pages or has gone."""

import re

import pytest

from accounts.models import User
from games.lobby import no_shows, pairing
from games.lobby.drawing import draw
from games.lobby.places import Place, places_of
from games.lobby.readers import Reader, Readers
from games.models import Invitation, Seat, Seek
from kropki.clock import TimeControl
from runtime import timestamps
from tests.support.matches import START, Match

SETTING = "territory-15"
TOO_LATE = START + no_shows.TIME_TO_COME_MS


def place_of(user):
    return places_of([user.pk]).get(user.pk)


@pytest.fixture
def paired(member, other):
    for user in (member, other):
        pairing.wait(user, [SETTING], START - 9000)
    [game] = pairing.pair({(member.pk, SETTING), (other.pk, SETTING)}, START)
    return Match.of(game.pk, START)


def leave(user):
    Seat.objects.filter(user=user).update(away_since=START)


def test_every_page_shows_the_wait_and_the_computer_does_not_end_it(client_of, member):
    client = client_of(member)
    assert "Stop waiting" not in client.get("/rules/").text
    client.post("/pairing/", {"setting": SETTING})
    table = client.post("/computer/", {"clock": "increment"}).url
    assert place_of(member) == Place((SETTING,))
    assert all("Stop waiting" in client.get(path).text for path in ("/rules/", table, "/nowhere/"))


def test_a_wait_is_paused_while_a_clock_runs_against_a_person(member, other):
    game = Match(member, other, control=TimeControl(60_000)).play("aa bb")
    pairing.wait(member, [SETTING], START)
    assert place_of(member) == Place((SETTING,), is_paused=True)
    game.send(game.game.colour_of(member.pk), "resign")
    assert place_of(member) == Place((SETTING,))


def test_other_pages_lead_to_the_game_until_both_have_moved(client_of, member, paired):
    client = client_of(member)
    assert place_of(member) == Place(paired=paired.url)
    assert ["Go to the table" in client.get(path).text for path in ("/rules/", paired.url)] == [
        True,
        False,
    ]
    paired.play("aa bb")
    assert place_of(member) is None


def test_a_no_show_ends_one_wait_and_resumes_the_other(client_of, member, other, paired):
    leave(other)
    assert no_shows.find(TOO_LATE - 1) == []
    [no_show] = no_shows.find(TOO_LATE)
    no_shows.call_off(no_show, TOO_LATE)
    assert paired.game.ending == "aborted"
    assert Seek.objects.get(game=None, user=member).since == START - 9000
    assert "Your opponent did not come" in client_of(member).get("/rules/").text
    absent = client_of(other)
    assert "You missed a game" in absent.get("/rules/").text
    absent.post("/pairing/cancel/")
    assert place_of(other) is None


def test_only_a_paired_table_counts_down_to_a_no_show(client_of, member, other, paired):
    def time_to_come(match):
        return client_of(member).get(match.url).context["page_data"]["timeToComeMs"]

    assert time_to_come(paired.play("aa")) == 30_000
    assert time_to_come(paired.play("bb")) is None
    assert time_to_come(Match(member, other)) is None


def test_a_player_who_comes_at_the_last_moment_keeps_the_game(other, paired):
    leave(other)
    [no_show] = no_shows.find(TOO_LATE)
    Seat.objects.update(away_since=None)
    no_shows.call_off(no_show, TOO_LATE)
    assert paired.game.ended_at is None


def test_a_game_is_not_called_off_if_both_are_away_or_both_have_moved(member, other, paired):
    leave(member), leave(other)
    assert no_shows.find(TOO_LATE) == []
    paired.play("aa bb")
    Seat.objects.filter(user=member).update(away_since=None)
    assert no_shows.find(TOO_LATE) == []


def test_a_game_by_invitation_is_not_called_off(member, other):
    pairing.wait(other, [SETTING], START)
    Match(member, other)
    leave(other)
    assert no_shows.find(TOO_LATE) == []


@pytest.mark.parametrize("page", ["/pairing/", "/"])
def test_only_possible_opponents_count_as_company(member, other, guest, page):
    bot = User.objects.create(nick="Kropla", is_bot=True)
    member.relationships.create(other=other, kind="blocks")

    def company(*users):
        online, reader = {user.pk: user.nick for user in users}, Reader(member.pk, "en", page)
        return Readers({reader}).views(draw(online, ["en"]))[reader]

    for user in (member, other):
        pairing.wait(user, [SETTING], timestamps.now_ms())
    assert "Offer a correspondence game" in company(member, other, bot)["company"]
    assert company(member, guest)["company"] == ""
    pairing.wait(guest, ["territory-30"], timestamps.now_ms())
    queues = company(member, guest)["settings"].split("data-variant")[1:]
    assert [re.findall(r'data-player="(.*?)"', each) for each in queues[:3]] == [[], [], ["*Józek"]]


def test_a_correspondence_invitation_takes_the_place_of_a_wait_and_is_left_once(client):
    client.post("/pairing/", {"setting": "territory-30"})
    link = client.post("/pairing/correspondence/").url
    invitation = Invitation.objects.get()
    assert (invitation.width, invitation.days, invitation.audience) == (30, 3, "anyone")
    assert not Seek.objects.exists()
    client.post("/pairing/", {"setting": "territory-30"})
    assert client.post("/pairing/correspondence/").url == link == invitation.get_absolute_url()
