"""Tournament games by appointment: proposals, coming on time, and the deadline."""

from datetime import timedelta

import pytest

from accounts.models import Relationship
from tests.support.chat import post_line, texts_for
from tests.support.matches import refused
from tests.support.tournaments import notifications_of, player
from tournaments.models import Pairing
from tournaments.services import appointments, organising


@pytest.fixture
def league(tournament):
    """P1 and P2 are to play within a week."""
    return tournament(2, pace="appointment").start()


def pairing():
    return Pairing.objects.get()


def propose(league, nick, **later):
    appointments.propose(pairing().pk, player(nick), league.now + timedelta(**later), league.now)
    return pairing().proposed_time


def agree(league, **later):
    appointments.accept(pairing().pk, player("P2"), propose(league, "P1", **later), league.now)


def come(league, nicks, **later):
    league.advance(nicks, pairing().room, **later)
    return pairing().game


def test_the_game_begins_when_the_time_has_come_and_both_are_there(league):
    assert come(league, "P1 P2") is None
    agree(league, days=1)
    assert come(league, "P1 P2", hours=23) is None
    assert come(league, "P2", hours=1) is None
    assert come(league, "P1 P2", hours=2)
    assert notifications_of("P1") == ["game"]


def test_each_step_tells_the_other_player_and_the_deadline_reminds_both_once(league):
    assert notifications_of("P1") == notifications_of("P2") == ["arrange"]
    time = propose(league, "P1", days=1)
    assert (notifications_of("P1"), notifications_of("P2")) == (["arrange"], ["proposed"])
    appointments.accept(pairing().pk, player("P2"), time, league.now)
    league.advance(days=6, hours=1).advance(hours=1)
    assert (notifications_of("P1"), notifications_of("P2")) == (
        ["agreed", "deadline"],
        ["deadline"],
    )


def test_only_the_opponent_s_latest_proposal_can_be_accepted(league):
    first, second = propose(league, "P1", days=1), propose(league, "P1", days=2)
    for nick, time in (("P2", first), ("P1", second)):
        with refused("proposal-changed"):
            appointments.accept(pairing().pk, player(nick), time, league.now)
    with refused("after-deadline"):
        propose(league, "P2", days=8)
    with refused("not-paired"):
        propose(league, "P3", days=1)


@pytest.mark.parametrize(("came", "result"), [("P1", "+/-"), ("P2", "-/+"), ("", "-/-")])
def test_at_the_deadline_whoever_alone_kept_the_time_wins(league, came, result):
    agree(league, days=1)
    come(league, came, days=1, minutes=10)
    come(league, "P2", hours=1)
    league.advance(days=7)
    assert (pairing().result, league.stored.state) == (result, "finished")


def test_an_unanswered_proposal_wins(league):
    propose(league, "P2", days=1)
    league.advance(days=7)
    assert pairing().result == "-/+"


def test_a_proposal_at_the_last_minute_wins_nothing(league):
    league.advance(days=7, minutes=-5)
    propose(league, "P2", minutes=1)
    league.advance(minutes=5)
    assert pairing().result == "-/-"


def test_a_later_deadline_keeps_the_round_open(league):
    organising.move_deadline(league.id, league.organiser, league.now + timedelta(9), league.now)
    league.advance(days=8)
    assert (pairing().result, league.log()[-1]) == ("", "moved")


def test_a_game_in_play_outlasts_the_deadline(league):
    agree(league, days=7, minutes=-1)
    come(league, "P1 P2", days=7, minutes=-1)
    league.advance(minutes=1).win("P2")
    assert pairing().result == "0-1"


def test_the_pair_s_chat_is_theirs_alone_and_a_block_hides_it(league):
    room, reader = pairing().room, player("P2").pk
    post_line(player("P1").pk, room, "jutro?")
    assert texts_for(reader, room) == ["jutro?"]
    assert texts_for(league.organiser.pk, room) is None
    assert texts_for(reader, league.stored.room) == []
    assert notifications_of("P2") == ["arrange", "wrote"]

    player("P2").relationships.create(other=player("P1"), kind=Relationship.Kind.BLOCKS)
    post_line(player("P1").pk, room, "halo")
    assert texts_for(reader, room) == []
    assert notifications_of("P2") == ["arrange"]


def test_the_chats_of_a_tournament_that_is_taken_down_close_to_all_but_staff(league, staff):
    organising.take_down(league.id, staff, league.now)
    rooms = league.stored.room, pairing().room
    assert [texts_for(player("P1").pk, room) for room in rooms] == [None, None]
    assert texts_for(staff.pk, league.stored.room) == []


def test_a_time_is_typed_and_shown_in_each_player_s_zone(league, client_of):
    address, day = pairing().get_absolute_url(), league.now + timedelta(days=2)
    clients = [client_of(player(nick)) for nick in ("P1", "P2")]
    for client, zone in zip(clients, ("Asia/Tokyo", "Asia/Dubai"), strict=True):
        client.cookies["time_zone"] = zone
    assert clients[0].post(address, {"time": f"{day:%Y-%m-%d}T20:00"}).status_code == 302
    assert "15:00" in clients[1].get(address).text
    assert "errorlist" in clients[1].post(address, {"time": "soon"}).text
    clients[1].post(address, {"accept": pairing().proposed_time.isoformat()})
    assert pairing().is_agreed


def test_a_deadline_that_is_moved_before_an_agreed_time_calls_it_off(league):
    agree(league, days=5)
    organising.move_deadline(league.id, league.organiser, league.now + timedelta(3), league.now)
    assert "Agreed:" not in league.page_for("P1", pairing().get_absolute_url())
    assert "unagreed" in {*notifications_of("P1")} & {*notifications_of("P2")}


def test_a_time_at_the_very_deadline_can_be_kept_like_any_other(league):
    agree(league, days=7, seconds=-1)
    league.advance(days=7)
    assert come(league, "P1 P2", minutes=5)


def test_a_proposal_to_play_now_lapses_and_wins_nothing(league):
    league.propose("P1")
    page = league.advance(days=1).page_for("P2", pairing().get_absolute_url())
    assert ('name="accept"' in page, "has passed" in page) == (False, True)
    league.advance(days=6)
    assert pairing().result == "-/-"


@pytest.mark.parametrize("earned_by", ["propose", "agree"])
def test_a_proposal_that_cannot_be_answered_is_no_way_out(league, earned_by):
    getattr(league, earned_by)("P1", days=2)
    league.advance(days=1).propose("P2")
    league.advance(days=6)
    assert pairing().result == "+/-"


def test_a_fair_counter_proposal_is_an_answer(league):
    league.propose("P1", days=2)
    league.advance(days=1).propose("P2", days=2)
    league.advance(days=6)
    assert pairing().result == "-/+"


def test_the_tournament_s_page_shows_how_far_the_pair_has_got(league):
    assert "Arrange your game" in league.page_for("P2")
    league.propose("P1", days=1)
    assert "Your opponent proposes:" in league.page_for("P2")
    agree(league, days=1)
    page = league.page_for("P2")
    assert ("Agreed:" in page, "Arrange your game" in page) == (True, False)
