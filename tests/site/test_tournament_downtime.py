"""The site's downtime costs nobody a game or a place."""

from datetime import timedelta

import pytest

from games.models import Outage
from games.play.downtime import delete_refunded_outages
from tests.support.tournaments import notifications_of
from tournaments.models import Tournament
from tournaments.services import organising


def starting_in(played, **later):
    Tournament.objects.filter(pk=played.id).update(starts_at=played.now + timedelta(**later))
    return played.stored.starts_at


def test_an_outage_across_an_agreed_time_and_the_deadline_forfeits_nothing(tournament):
    cup = tournament(4, format="knockout", pace="appointment").start()
    cup.agree("P1", days=6, hours=23)
    cup.advance(days=6, hours=22).go_down(hours=5)
    assert (cup.stored.round, len(cup.undecided())) == (1, 2)
    assert not cup.pairing_of("P1").is_agreed
    assert cup.stored.deadline == cup.now + timedelta(days=1)
    assert {"unagreed", "downtime"} <= {*notifications_of("P1")}
    assert "The site was down" in cup.page_for("P1")


def test_an_outage_at_another_time_is_given_back_once_and_keeps_the_agreement(tournament):
    league = tournament(2, pace="appointment").start()
    deadline = league.stored.deadline
    league.agree("P1", days=3)
    league.go_down(hours=5).advance(hours=1).go_down(seconds=20)
    assert league.stored.deadline == deadline + timedelta(hours=5)
    assert league.pairing_of("P1").is_agreed


def test_downtime_is_no_time_to_answer_a_proposal(tournament):
    league = tournament(2, pace="appointment").start()
    league.propose("P1", hours=7)
    league.go_down(hours=5).advance(days=8)
    assert league.stored.pairings.get().result == "-/-"


def test_a_start_that_is_missed_by_hours_moves_to_the_same_hour_next_day(tournament, staff):
    played = tournament(2)
    planned = starting_in(played, hours=1)
    organising.set_weekly(played.id, staff, "UTC")
    played.go_down(hours=5)
    assert (played.stored.state, played.stored.starts_at) == ("open", planned + timedelta(days=1))
    assert played.stored.next.starts_at == planned + timedelta(weeks=1)
    assert notifications_of("P1") == ["downtime"]
    assert played.advance(hours=20).undecided()


def test_a_start_that_is_missed_by_minutes_waits_for_the_players_to_come_back(tournament):
    played = tournament(2)
    starting_in(played, minutes=1)
    assert played.go_down(minutes=3).advance(minutes=4).stored.state == "open"
    assert played.advance(minutes=1).undecided()


def test_the_next_live_round_waits_until_the_next_day_or_for_the_organiser(tournament):
    played = tournament(4).start().play_round().advance()
    assert played.go_down(hours=5).advance(hours=1).undecided() == []
    assert "Continues:" in played.page_for("P1")
    assert len(played.start().undecided()) == 2


def test_a_tournament_in_its_last_round_is_not_held(tournament):
    played = tournament(2, format="knockout").start().go_down(minutes=5)
    assert played.play_round().advance().stored.state == "finished"


@pytest.mark.parametrize("format_", ["knockout", "arena"])
def test_a_game_in_play_is_not_lost_to_hours_of_downtime(tournament, format_):
    played = tournament(2, format=format_, stakes="rated").start().advance("P1 P2")
    table = played.table(played.pairing_of("P1")).play("aa bb")
    played.advance(minutes=1).go_down(hours=5).advance(hours=1)
    assert (table.game.ending, table.game.affects_ratings) == ("aborted", False)
    assert not played.stored.pairings.exclude(result="", game=None).exists()
    assert "the games in progress were aborted" in played.page_for("P1")
    if format_ == "knockout":
        assert played.advance(hours=19).play_round().advance().entry("P1").place == 1


def test_an_arena_gets_its_minutes_back(tournament):
    arena = tournament(2, format="arena", arena_minutes="10").start().go_down(minutes=30)
    assert arena.advance("P1 P2", minutes=9).undecided()


def test_a_long_outage_is_kept_for_tournaments_that_have_yet_to_see_it(db):
    for began, ended in ((0, 3_600_000), (3_601_000, 3_602_000), (3_603_000, 3_604_000)):
        Outage.objects.create(began=began, ended=ended)
    delete_refunded_outages()
    assert sorted(Outage.objects.values_list("began", flat=True)) == [0, 3_603_000]
