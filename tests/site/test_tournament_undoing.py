"""What an organiser can decide, and take back."""

from datetime import timedelta

import pytest

from games.correspondence import vacations
from games.models import Game
from players.models import Sanction
from players.services import moderation
from runtime import timestamps
from tests.support.tournaments import notifications_of, player
from tournaments.services import organising


def pairs(tournament):
    return [str(each) for each in tournament.undecided()]


def miss_round(tournament, nick):
    """The others' game is decided, the opponent proposes a time, and the deadline passes."""
    for pairing in tournament.undecided():
        if pairing == tournament.pairing_of(nick):
            tournament.propose(
                next(str(each) for each in pairing.entries if str(each) != nick), days=1
            )
        else:
            tournament.manage("correct", pairing=pairing.pk, result="1-0")
    missed = tournament.pairing_of(nick)
    tournament.advance(days=7)
    return missed


def test_a_player_whom_two_forfeits_withdrew_is_reinstated_and_gets_their_game_back(tournament):
    league = tournament(4, pace="appointment", is_double="on").start()
    for pairing in [miss_round(league, "P4") for _ in range(2)]:
        league.manage("correct", pairing=pairing.pk, result="1/2-1/2")
    assert (league.entry("P4").status, len(league.undecided())) == ("withdrawn", 1)
    assert "Reinstate" in league.page_for("Żaneta", f"{league.url}manage/")
    for _ in range(2):
        league.manage("reinstate", entry=league.entry("P4").pk)
    assert (league.entry("P4").status, len(league.undecided())) == ("active", 2)
    assert league.log().count("reinstated") == 1
    assert notifications_of("P4") == ["reinstated", "arrange"]
    miss_round(league, "P4")
    assert league.entry("P4").status == "active"


def test_a_removal_is_undone_before_the_start_and_after_the_end(tournament):
    played = tournament(4, format="swiss", rounds="1")
    for action in ("remove", "reinstate"):
        played.manage(action, entry=played.entry("P1").pk)
    played.start().win("P1")
    played.manage("remove", entry=played.entry("P1").pk)
    assert played.play_out().entry("P1").place is None
    played.manage("reinstate", entry=played.entry("P1").pk)
    assert played.entry("P1").place == 1


def test_a_banned_player_is_not_reinstated(tournament, staff):
    played = tournament(4).start()
    moderation.sanction(staff, player("P4"), Sanction.Kind.BAN)
    assert "banned or deleted" in played.manage("reinstate", entry=played.entry("P4").pk).text


def test_deciding_a_game_in_play_frees_the_round_and_moves_no_rating(tournament):
    played = tournament(
        4, format="swiss", rounds="2", clock="days", days="14", stakes="rated"
    ).start()
    stuck = played.pairing_of("P4")
    played.table(stuck).play("aa bb cc")
    vacations.begin(player("P4"), 30, timestamps.from_datetime(played.now))
    played.win("P1")
    assert played.manage("correct", pairing=stuck.pk, result="-/-").status_code == 302
    assert played.advance().stored.round == 2
    assert Game.objects.get(pk=stuck.game_id).result == "Void"
    assert not player("P4").ratings.filter(games__gt=0)
    assert "corrected" in notifications_of("P4")


def test_an_organiser_cannot_end_their_own_game(tournament):
    played = tournament(1)
    played.join("Żaneta")
    [own] = played.start().undecided()
    assert "another organiser" in played.manage("correct", pairing=own.pk, result="1-0").text
    assert played.undecided() == [own]


@pytest.mark.parametrize("forbids", ["", "on"])
def test_a_tournament_can_forbid_vacations(tournament, forbids):
    played = tournament(2, clock="days", forbids_vacations=forbids)
    now = timestamps.from_datetime(played.now)
    vacations.begin(player("P1"), 5, now)
    played.start()
    vacations.begin(player("P2"), 5, now)
    game = played.undecided()[0].game
    assert {bool(game.blue_paused_until), bool(game.red_paused_until)} == {not forbids}
    assert ("allows no vacations" in played.page_for("P1", "/games/mine/")) == bool(forbids)


def test_a_correction_redraws_only_the_match_that_rests_on_it(tournament):
    cup = tournament(8, format="knockout", pace="appointment").start()
    first = cup.undecided()
    for pairing in first:
        cup.manage("correct", pairing=pairing.pk, result="1-0")
    kept = cup.advance().agree("P2", days=1)
    assert cup.manage("correct", pairing=first[0].pk, result="0-1").status_code == 302
    assert pairs(cup) == ["P2 – P3", "P4 – P8"]
    assert (cup.pairing_of("P2").pk, cup.pairing_of("P2").is_agreed) == (kept.pk, True)
    assert "arrange" in notifications_of("P8")
    assert "arrange" not in notifications_of("P1")


def test_a_draw_is_undone_once_and_the_round_before_it_is_played_again(tournament):
    swiss = tournament(4, format="swiss", rounds="3", pace="appointment").start()
    missed = swiss.undecided()
    assert swiss.advance(days=7).stored.round == 2
    assert [swiss.manage("undraw", round=2).status_code for _ in range(2)] == [302, 409]
    assert (swiss.advance(hours=1).stored.round, notifications_of("P1")) == (1, ["undrawn"])
    for pairing in missed:
        swiss.manage("replay", pairing=pairing.pk)
    assert swiss.advance(days=6).undecided() == missed
    assert "The draw of round 2 was undone" in swiss.page_for("P1")


def test_an_undone_draw_is_made_again_even_if_the_organiser_has_gone(tournament):
    played = tournament(4).start().play_round().advance().advance(minutes=1)
    games = [each.game_id for each in played.undecided()]
    played.manage("undraw", round=2)
    assert {each.result for each in Game.objects.filter(pk__in=games)} == {"Void"}
    assert played.advance(minutes=9).undecided() == []
    assert len(played.advance(minutes=1).undecided()) == 2
    played.table(played.undecided()[0]).play("aa")
    assert "cannot be undone" in played.manage("undraw", round=2).text
    assert "Undo the draw" not in played.page_for("Żaneta", f"{played.url}manage/")


@pytest.mark.parametrize(
    "fields", [{"format": "swiss", "rounds": "3"}, {"clock": "days", "is_double": "on"}]
)
def test_undoing_the_first_draw_opens_the_tournament_again(tournament, fields):
    played = tournament(2, **fields).start()
    played.manage("undraw", round=played.stored.round)
    assert (played.advance(days=2).stored.state, Game.objects.running().count()) == ("open", 0)
    played.join("P3")
    played.join("P4")
    assert played.start().play_out().points()["P1"] == 3 * (1 + played.stored.is_double)


def test_a_finished_tournament_runs_again_for_a_game_that_is_replayed(tournament):
    played = tournament(2).start().play_out()
    played.manage("replay", pairing=played.stored.pairings.get().pk)
    assert (played.advance().stored.state, played.entry("P1").place) == ("running", None)
    assert "finished" not in notifications_of("P1")
    played.win("P2")
    assert played.advance().entry("P2").place == 1


def test_a_season_stays_finished_once_the_next_has_begun(tournament, member):
    league = tournament(2, format="league").start().play_out()
    organising.start_at_once(organising.next_season(league.id, member).pk, member)
    refusal = league.manage("replay", pairing=league.stored.pairings.get().pk)
    assert "next season has begun" in refusal.text


def test_a_cancellation_is_undone_and_costs_no_time(tournament):
    waiting, running = tournament(2), tournament(2, pace="appointment").start()
    deadline = running.stored.deadline
    for each in (waiting, running):
        each.manage("cancel")
        each.advance(days=10).manage("restore")
    assert (waiting.stored.state, running.advance().stored.state) == ("open", "running")
    assert running.stored.deadline == deadline + timedelta(days=10)
    assert "cancelled" not in notifications_of("P1")


def test_an_organiser_dismisses_only_later_ones_and_one_is_left(tournament, other):
    played = tournament(0)
    played.manage("organiser", nick="Bartek")
    assert played.manage("dismiss", by=other, nick="Żaneta").status_code == 409
    played.manage("dismiss", nick="Bartek")
    assert played.manage("dismiss", nick="Żaneta").status_code == 409
    played.manage("organiser", nick="Bartek")
    assert played.manage("dismiss", by=other, nick="Bartek").url == played.url
    assert [str(each) for each in played.stored.organisers.all()] == ["Żaneta"]


@pytest.mark.parametrize("undone", [[2], [2, 1]])
def test_an_undone_draw_takes_back_the_withdrawals_that_its_forfeits_caused(tournament, undone):
    swiss = tournament(4, format="swiss", rounds=3, pace="appointment", round_days=2).start()
    swiss.advance(days=3).advance(days=3)
    assert {each.status for each in swiss.stored.entries.all()} == {"withdrawn"}
    for number in undone:
        swiss.manage("undraw", round=number)
    assert [each.status for each in swiss.stored.entries.all()] == ["active"] * 4


def test_the_news_of_an_undone_draw_ends_with_the_next_one(tournament):
    swiss = tournament(4, format="swiss", rounds=3).start().play_round().advance().advance(hours=1)
    swiss.manage("undraw", round=2)
    assert "undrawn" in notifications_of("P1")
    swiss.advance(minutes=11)
    assert "undrawn" not in notifications_of("P1")


def test_a_game_is_not_replayed_with_a_player_who_was_banned_after_the_end(tournament, staff):
    played = tournament(2).start().play_out()
    moderation.sanction(staff, player("P1"), Sanction.Kind.BAN)
    before = played.stored.pairings.get()
    assert played.manage("replay", pairing=before.pk).status_code == 409
    assert (played.stored.state, played.stored.pairings.get().result) == ("finished", before.result)


def test_two_who_are_reinstated_get_their_game_against_each_other_back(tournament):
    league = tournament(4, pace="appointment").start()
    for action in ("remove", "reinstate"):
        for nick in ("P1", "P4"):
            league.manage(action, entry=league.entry(nick).pk)
    assert sorted(map(str, league.pairing_of("P1").entries)) == ["P1", "P4"]


def test_a_game_in_play_can_be_begun_again(tournament):
    played = tournament(2, stakes="rated").start()
    first = played.table(played.pairing_of("P1")).play("aa bb")
    played.manage("replay", pairing=played.pairing_of("P1").pk)
    assert (first.game.ending, first.game.affects_ratings) == ("aborted", False)
    assert played.advance().pairing_of("P1").game_id not in (None, first.id)
    assert "was aborted, and will be played again" in played.page_for("P1")
