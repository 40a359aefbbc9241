"""Tournaments from start to finish, with absences, departures and two workers at once."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.models import Relationship
from games.models import Game
from kropki.clock import TimeControl
from notifications.models import Notification
from players.models import Sanction
from players.services import deletion, moderation
from runtime import timestamps
from tests.support.diagrams import BLUE, RED
from tests.support.matches import Match, refused
from tests.support.tournaments import notifications_of, player
from tournaments.formats.schedule import Schedule
from tournaments.models import Pairing, Tournament
from tournaments.services import entries, organising, rounds, starts


def stay_away(tournament, nick):
    """The opponent moves if they can, and the time runs out."""
    pairing = tournament.pairing_of(nick)
    table = tournament.table(pairing)
    if str(pairing.red) == nick:
        table.play("aa")
    table.now += 130_000
    table.sweep()
    return Pairing.objects.get(pk=pairing.pk)


@pytest.mark.parametrize(
    ("fields", "games"),
    [
        ({}, 15),
        ({"is_double": "on"}, 30),
        ({"format": "swiss", "rounds": "3"}, 9),
        ({"format": "knockout", "games_per_match": "3"}, 10),
        ({"format": "groups", "group_size": "3"}, 9),
        ({"format": "league", "division_size": "3"}, 6),
        ({"format": "swiss", "rounds": "3", "clock": "days"}, 9),
    ],
)
def test_each_format_runs_to_its_podium_unattended(tournament, fields, games):
    played = tournament(6, **fields).start().play_out()
    assert (played.stored.state, played.entry("P1").place) == ("finished", 1)
    assert Game.objects.filter(tournament_id=played.id).count() == games
    assert notifications_of("P6")[-1] == "finished"


def test_games_have_the_terms_of_the_tournament(tournament):
    terms = {"variant": "no-territory", "size": "12x10", "start": "cross", "minutes": "5"}
    game = tournament(2, stakes="rated", private="on", **terms).start().undecided()[0].game
    assert (game.variant, game.width, game.height) == ("no-territory", 12, 10)
    assert (game.is_rated, game.is_private, len(game.blue_set_up)) == (True, True, 4)
    assert game.time_control == TimeControl(300_000, increment=15_000)


def test_the_next_round_waits_for_every_game_and_then_for_the_break(tournament):
    played = tournament(4).start()
    played.win("P1")
    assert played.advance(minutes=1).stored.round == 1
    with refused("round-in-play"):
        played.start()
    played.win("P2")
    assert played.advance().advance(seconds=29).stored.round == 1
    assert played.advance(seconds=1).stored.round == 2
    assert played.play_round().advance().start().stored.round == 3


def test_a_round_robin_by_correspondence_starts_all_its_games_at_once(tournament):
    played = tournament(4, clock="days", days="2").start()
    assert [each.game.days for each in played.undecided()] == [2] * 6


def test_it_begins_at_its_time_or_is_cancelled_for_want_of_players(tournament):
    at = f"{datetime.now(UTC) + timedelta(hours=2):%Y-%m-%dT%H:%M}"
    full, empty = tournament(2, starts_at=at), tournament(1, starts_at=at)
    assert full.advance(hours=1).stored.state == "open"
    assert len(full.advance(hours=1).undecided()) == 1
    assert empty.advance(hours=2).log() == ["created", "too-few"]


def test_more_swiss_rounds_than_opponents_are_cut_with_the_reason(tournament, client):
    played = tournament(3, format="swiss", rounds="9").start()
    assert "cut to 2, since there are no more opponents" in client.get(played.url).text


def test_a_swiss_takes_late_entries_in_its_first_half_only(tournament):
    played = tournament(6, format="swiss", rounds="4").start()
    played.join("P7")
    played.play_round().advance().advance(minutes=1).join("P8")
    assert played.stored.pairings.filter(round=2).count() == 4
    played.play_round().advance().advance(minutes=1)
    with refused("entries-closed"):
        played.join("P9")


def test_a_large_swiss_is_paired_in_a_child_process(tournament):
    played = tournament(45, format="swiss").start().advance()
    assert [each.game_id is not None for each in played.undecided()] == [True] * 22


def test_a_stall_while_a_round_is_drawn_takes_nothing_from_the_first_move(tournament, monkeypatch):
    played, draw = tournament(2), Schedule.next_round
    later = played.now + timedelta(minutes=10)

    def draw_slowly(schedule):
        monkeypatch.setattr(timezone, "now", lambda: later)
        return draw(schedule)

    monkeypatch.setattr(Schedule, "next_round", draw_slowly)
    [pairing] = played.start().undecided()
    assert pairing.game.deadline > timestamps.from_datetime(later + timedelta(minutes=1))


def test_a_game_can_be_neither_aborted_nor_taken_back(tournament):
    played = tournament(2).start()
    table = played.table(played.undecided()[0])
    with refused("not-in-tournament"):
        table.send(BLUE, "abort")
    with refused("not-in-tournament"):
        table.play("aa bb").send(RED, "offer", kind="takeback")


@pytest.mark.parametrize("clock", ["increment", "none"])
def test_a_no_show_forfeits_unrated_and_two_withdraw_the_player(tournament, clock):
    played = tournament(4, stakes="rated", clock=clock).start()
    assert stay_away(played, "P4").result == "+/-"
    assert not player("P1").ratings.filter(games__gt=0)
    played.play_round().advance().advance(minutes=1)
    assert played.entry("P4").status == "active"
    stay_away(played, "P4")
    assert (played.entry("P4").status, notifications_of("P4")[-1]) == ("withdrawn", "no-shows")
    played.play_out()
    assert Game.objects.filter(seats__user__nick="P4").count() == 2


def test_a_game_between_two_no_shows_keeps_a_player_in(tournament):
    played = tournament(4).start()
    for is_away in (True, False, True):
        if is_away:
            stay_away(played, "P4")
        played.play_round().advance().advance(minutes=5)
    assert played.entry("P4").status == "active"


def test_if_neither_comes_both_forfeit(tournament):
    played = tournament(2).start()
    played.undecided()[0].game.seats.update(away_since=1)
    assert stay_away(played, "P1").result == "-/-"
    assert played.advance().entry("P1").place is None


def test_whoever_leaves_before_half_keeps_their_rated_games_but_leaves_the_standings(tournament):
    played = tournament(6, stakes="rated").start()
    played.win("P6")
    played.withdraw("P6")
    rated = player("P6").ratings.get()
    assert played.play_out().points() == {"P1": 4, "P2": 3, "P3": 2, "P4": 1, "P5": 0, "P6": 0}
    assert (player("P6").ratings.get().value, rated.games) == (rated.value, 1)
    assert played.entry("P6").place is None


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout", "groups", "league"])
@pytest.mark.parametrize("how", [pytest.param("banned", marks=pytest.mark.slow), "deleted"])
def test_a_ban_or_a_deletion_leaves_it_sound(tournament, client, staff, kind, how):
    played = tournament(6, format=kind, rounds="3").start()
    if how == "banned":
        moderation.sanction(staff, player("P3"), Sanction.Kind.BAN)
    else:
        deletion.delete_account(player("P3"))
    assert played.play_out().entry("P1").place == 1
    assert Game.objects.filter(pairing__round__gt=1, seats__user__nick="P3").count() == 0
    for address in (played.url, f"{played.url}standings.csv", f"/api/tournaments/{played.id}"):
        # As a word, since a random id can hold the same letters.
        assert bool(re.search(r"\bP3\b", client.get(address).text)) == (how == "banned")


def test_an_open_tournament_goes_with_its_last_organiser_and_a_running_one_goes_on(
    tournament, member
):
    waiting, running = tournament(2), tournament(2).start()
    deletion.delete_account(member)
    states = dict(Tournament.objects.values_list("pk", "state"))
    assert (states[waiting.id], states[running.id]) == ("cancelled", "running")


def test_a_block_changes_no_pairing_and_hides_no_round(tournament):
    played = tournament(2)
    player("P1").relationships.create(other=player("P2"), kind=Relationship.Kind.BLOCKS)
    assert played.start().undecided()[0].game
    assert notifications_of("P1") == ["game"]


def test_two_workers_that_start_the_same_round_make_one_game_a_pair(tournament):
    played = tournament(4, format="swiss", rounds="2")
    organising.start(played.id, played.organiser, played.now)
    drawn = [rounds._settle(played.id, played.now) for _ in range(2)]
    for schedule in drawn:
        rounds._open_round(played.id, schedule, schedule.next_round(), played.now)
    for _ in range(2):
        starts.start_batch(played.id, played.now, {}, timezone.now)
    assert (Pairing.objects.count(), Game.objects.count()) == (2, 2)
    assert Notification.objects.count() == 4


def test_an_arena_keeps_pairing_the_two_who_are_there(tournament):
    arena = tournament(3, format="arena").start()
    for _ in range(4):
        [pairing] = arena.advance("P1 P3", seconds=1).undecided()
        assert {*map(str, pairing.entries)} == {"P1", "P3"}
        arena.play_round()
    assert arena.points() == {"P1": 4, "P2": 0, "P3": 0}


def test_an_arena_that_waits_for_players_shows_its_end_and_no_break(tournament, client_of, member):
    page = client_of(member).get(tournament(0, format="arena").start().url).text
    assert "Pairing ends:" in page
    assert "next round" not in page.lower()


def test_in_an_arena_one_may_join_pause_and_leave_at_any_time(tournament):
    arena = tournament(1, format="arena").start()
    arena.join("P2")
    entries.pause(arena.id, player("P2"))
    assert arena.advance("P1 P2").undecided() == []
    arena.join("P2")
    arena.advance("P1 P2").withdraw("P1")
    assert arena.play_round().advance("P1 P2").undecided() == []
    arena.join("P1")
    assert (len(arena.advance("P1 P2").undecided()), arena.points()["P1"]) == (1, 1)


def test_an_arena_pauses_a_no_show(tournament):
    arena = tournament(2, format="arena").start().advance("P1 P2")
    stay_away(arena, "P2")
    assert (arena.entry("P2").status, arena.advance("P1 P2").undecided()) == ("paused", [])


def test_an_arena_counts_the_games_in_play_at_its_end(tournament):
    arena = tournament(4, format="arena", arena_minutes="1").start().advance("P1 P2")
    assert len(arena.advance("P1 P2 P3 P4", seconds=61).undecided()) == 1
    assert arena.play_round().advance("P1 P2").stored.state == "finished"
    assert [arena.entry(nick).place for nick in ("P1", "P3")] == [1, None]


def test_the_next_season_has_promotions_and_is_made_once(tournament, member):
    league = tournament(6, format="league", division_size="3").start()
    with refused("season-not-over"):
        organising.next_season(league.id, member)
    season = organising.next_season(league.play_out().id, member)
    assert organising.next_season(league.id, member) == season
    league.id = season.pk
    league.join("P7")
    league.withdraw("P6")
    divisions = league.start().stored.entries.order_by("seed").values_list("user__nick", "group")
    assert [*divisions] == [("P1", 0), ("P2", 0), ("P4", 0), ("P3", 1), ("P5", 1), ("P7", 1)]
    assert str(season) == "Puchar #2"


def test_seeds_go_by_rating(tournament):
    played = tournament(4, format="knockout")
    Match(player("P4"), player("P1"), is_rated=True).play("aa bb").won_by(BLUE)
    assert [str(each) for each in played.start().undecided()] == ["P4 – P1", "P2 – P3"]


def test_a_weekly_tournament_keeps_its_hour_across_a_change_of_time(tournament, staff):
    weekly = tournament(2)
    weekly.now = datetime(2027, 3, 25, 18, tzinfo=UTC)
    Tournament.objects.update(starts_at=weekly.now)
    organising.set_weekly(weekly.id, staff, "Europe/Warsaw")
    following = weekly.advance().stored.next
    assert following.starts_at == datetime(2027, 4, 1, 17, tzinfo=UTC)
    assert (following.weekly_zone, following.entries.count()) == ("Europe/Warsaw", 0)
