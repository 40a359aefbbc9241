"""Who is in at the start, when their games begin, and what the page and the log say of it."""

import pytest

from games.lobby.places import places_of
from games.ratings.models import Rating
from kropki.clock import TimeControl
from runtime import timestamps
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.tournaments import notifications_of, player


def rate(nick, value):
    Match(player(nick), player("Sparring"), is_rated=True).play("aa bb").won_by(BLUE)
    Rating.objects.filter(user=player(nick)).update(value=value)


def play_elsewhere(tournament, nick, **options):
    options = {"control": TimeControl(3_600_000), **options}
    now = timestamps.from_datetime(tournament.now)
    return Match(player(nick), player("Sparring"), now=now, **options).play("aa bb")


def test_limits_on_rating_hold_at_the_start(tournament):
    played = tournament(3, max_rating="1550")
    rate("P1", 1720)
    assert set(played.start().points()) == {"P2", "P3"}
    assert notifications_of("P1") == ["outside"]
    assert "Outside the limits on rating at the start: P1" in played.page_for("P1")


def test_a_late_request_is_checked_when_it_is_approved(tournament):
    arena = tournament(1, format="arena", max_rating="1550", needs_approval="on").start()
    rate("P1", 1720)
    assert "1720, is outside" in arena.manage("approve", entry=arena.entry("P1").pk).text


@pytest.mark.parametrize(("kind", "rounds_open"), [("round-robin", 0), ("swiss", 1)])
def test_a_request_is_answered_when_entries_close(tournament, kind, rounds_open):
    played = tournament(4, format=kind, rounds="3")
    played.manage("limits", needs_approval="on")
    played.join("P5")
    played.start()
    for _ in range(rounds_open):
        assert "yet to approve you" in played.page_for("P5")
        played.play_round().advance().advance(minutes=1)
    assert "yet to approve you" not in played.page_for("P5")
    assert (notifications_of("P5"), notifications_of("Żaneta")) == (["declined"], [])


def test_a_game_waits_for_a_player_whose_clock_runs_elsewhere(tournament):
    played = tournament(4)
    elsewhere = play_elsewhere(played, "P1")
    assert [bool(each.game) for each in played.start().undecided()] == [False, True]
    assert "waits up to ten minutes" in played.page_for("P4")
    elsewhere.won_by(BLUE)
    assert played.advance(seconds=1).pairing_of("P1").game


def test_of_two_tournaments_the_second_waits_but_only_for_ten_minutes(tournament):
    first, second = tournament(2).start(), tournament(2).start()
    assert first.undecided()[0].game
    assert not second.advance(minutes=9).undecided()[0].game
    assert second.advance(minutes=1).undecided()[0].game


def test_no_game_waits_for_a_slow_or_untimed_one_and_no_slow_game_waits(tournament):
    live, slow = tournament(2), tournament(2, clock="days")
    play_elsewhere(live, "P1", control=None)
    assert live.start().undecided()[0].game
    assert slow.start().undecided()[0].game


def test_an_arena_pairs_those_who_are_free(tournament):
    arena = tournament(3, format="arena").start()
    play_elsewhere(arena, "P1")
    [pairing] = arena.advance("P1 P2 P3").undecided()
    assert {*map(str, pairing.entries)} == {"P2", "P3"}
    assert "once your other game has ended" in arena.page_for("P1")


def test_every_page_calls_a_player_to_the_table_unless_their_clock_runs_at_another(tournament):
    played = tournament(2)
    play_elsewhere(played, "P1")
    [pairing] = played.start().advance(minutes=10).undecided()
    places = places_of([player(nick).pk for nick in ("P1", "P2")])
    calls = {user_id: place.paired for user_id, place in places.items()}
    assert calls == {player("P2").pk: pairing.game.get_absolute_url()}
    played.table(pairing).play("aa bb")
    assert places_of([player("P2").pk]) == {}


def test_the_log_says_who_has_left_and_that_the_tournament_has_finished(tournament):
    arena = tournament(2, format="arena", arena_minutes="1").start()
    for _ in range(2):
        arena.join("P2")
        arena.withdraw("P2")
    page = arena.advance(minutes=1).page_for("P1")
    assert (page.count("Left the tournament: P2"), page.count("The tournament has finished")) == (
        1,
        1,
    )
