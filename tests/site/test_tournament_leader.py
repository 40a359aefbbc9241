"""The leader knows when a step is due, and a step costs no more than what it changes."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.correspondence import vacations
from games.models import Game, Seat, Seek
from games.play import timeouts
from kropki import Colour
from runtime import timestamps
from tests.support.matches import Match
from tests.support.tournaments import notifications_of, player
from tournaments import changes
from tournaments.presence import BOTS
from tournaments.services import (
    appointments,
    arenas,
    due,
    organising,
    other_games,
    rounds,
    starts,
    undoing,
)


def queries_of(work):
    with CaptureQueriesContext(connection) as queries:
        work()
    return len(queries)


@pytest.mark.parametrize(
    ("fields", "players"),
    [
        ({"format": "swiss", "rounds": "1", "stakes": "rated"}, (2, 16)),
        ({"clock": "days", "stakes": "rated"}, (2, 6)),
        ({"pace": "appointment"}, (2, 16)),
    ],
)
def test_a_round_of_many_games_takes_as_many_queries_as_one_of_one(tournament, fields, players):
    def cost(size):
        played = tournament(size, **fields)
        queries = queries_of(played.start)
        assert all(notifications_of(str(each.red)) for each in played.undecided())
        # So that the players are free for the next.
        Seat.objects.update(ended_at=played.now)
        return queries

    few, many = map(cost, players)
    assert many == few


def test_a_round_begins_in_batches_with_one_announcement_each(tournament, monkeypatch):
    monkeypatch.setattr(starts, "BATCH_SIZE", 4)
    played, begun = tournament(5, clock="days"), []
    organising.start(played.id, played.organiser, played.now)
    rounds.draw(played.id, played.now)
    monkeypatch.setattr(changes, "announce", lambda _: begun.append(Game.objects.count()))
    played.advance()
    assert begun == [4, 8, 10]


def test_games_that_begin_together_each_get_their_own_players_details(tournament):
    played = tournament(4, stakes="rated")
    player("P4").ratings.create(variant="territory", value=1400)
    for nick in ("P1", "P2"):
        Seek.objects.create(user=player(nick), since=0, seen_at=0)
    played.start()
    assert player("P4").seats.get().rating_before == 1400 != player("P3").seats.get().rating_before
    for nick in ("P1", "P2"):
        assert player(nick).seek.game == played.pairing_of(nick).game


def test_of_games_that_begin_together_only_those_of_a_player_on_vacation_pause(tournament):
    played = tournament(3, clock="days")
    vacations.begin(player("P2"), 5, timestamps.from_datetime(played.now))
    seats = [seat for each in played.start().undecided() for seat in each.game.sides]
    paused = [seat.name for seat in seats if seat.game.paused_until(Colour(seat.colour))]
    assert paused == ["P2", "P2"]


def test_a_player_with_two_pairings_gets_one_live_game_at_a_time(tournament, member):
    played = tournament(4).start()
    earlier = played.pairing_of("P1")
    played.play_round().advance()
    rounds.draw(played.id, played.now + timedelta(minutes=1))
    undoing.replay(played.id, member, earlier.pk, played.now)
    begun = [each for each in played.advance().undecided() if each.game]
    assert (len(played.undecided()), begun) == (3, [earlier])


def test_a_result_takes_as_many_queries_in_a_large_round_as_in_a_small_one(tournament):
    def cost(size):
        played = tournament(size, format="swiss").start()
        table = played.table(played.undecided()[0])
        table.now += 130_000
        queries = queries_of(lambda: timeouts.end_if_overdue([table.id], table.now, table.now))
        assert (len(played.undecided()), due.due_tournaments(played.now, {})) == (size // 2 - 1, {})
        table.sweep()
        organising.cancel(played.id, played.organiser, played.now)
        return queries

    assert cost(4) == cost(16)


def test_a_deadline_s_forfeits_are_decided_in_batches(tournament, monkeypatch):
    monkeypatch.setattr(appointments, "FORFEITS_AT_ONCE", 2)
    played = tournament(6, pace="appointment").start()
    assert len(played.advance(days=8).undecided()) == 1
    assert played.advance().stored.round == 2


def test_arenas_with_nobody_to_pair_are_not_due_and_add_no_query(tournament):
    def cost(count):
        made = [tournament(2, format="arena").start() for _ in range(count)]
        presence = {each.stored.room: {player("P1").pk} for each in made} | {BOTS: {0}}
        assert due.due_tournaments(made[0].now, presence) == {}
        return queries_of(lambda: due.due_tournaments(made[0].now, presence))

    assert cost(1) == cost(3)


def test_an_arena_whose_players_are_all_playing_is_not_due(tournament):
    arena = tournament(2, format="arena").start()
    presence = {arena.stored.room: {player("P1").pk, player("P2").pk}}
    assert [*due.due_tournaments(arena.now, presence)] == [arena.id]
    assert due.due_tournaments(arena.advance("P1 P2").now, presence) == {}


def test_a_break_is_not_due_unless_the_clock_was_set_back(tournament):
    played = tournament(4).start().play_round().advance()
    assert due.due_tournaments(played.now, {}) == {}
    assert [*due.due_tournaments(played.now - timedelta(seconds=1), {})] == [played.id]


def test_a_wait_for_another_game_is_not_due_until_that_ends(tournament):
    played = tournament(2)
    other = Match(player("P1"), player("Other"), control=played.stored.time_control)
    assert due.due_tournaments(played.start().now, {}) == {}
    other.play("aa bb").won_by(Colour.BLUE)
    assert [*due.due_tournaments(played.now, {})] == [played.id]


@pytest.mark.parametrize("fields", [{}, {"format": "arena"}, {"pace": "appointment"}])
def test_a_step_with_nothing_to_do_does_not_wake_the_leader_again(tournament, monkeypatch, fields):
    played = tournament(4, **fields)
    Match(player("P1"), player("Other"), control=played.stored.time_control)
    played.start().advance("P1 P2 P3")
    monkeypatch.setattr(changes.STEP_DUE, "publish", lambda: pytest.fail("It was woken"))
    rounds.advance(played.id, played.now, {played.stored.room: {player("P1").pk}})


def test_the_end_of_another_game_wakes_the_leader(match, monkeypatch):
    woken = []
    monkeypatch.setattr(changes.STEP_DUE, "publish", lambda: woken.append(True))
    game = match().play("aa bb")
    assert not woken
    game.won_by(Colour.BLUE)
    assert woken


def test_the_next_due_time_is_a_break_s_end(tournament):
    played = tournament(4).start()
    assert due.next_due_time(played.now) is None
    played.play_round().advance()
    assert due.next_due_time(played.now) == played.now + timedelta(seconds=30)


def test_the_next_due_time_is_an_appointment_and_then_the_reminder(tournament):
    league = tournament(2, pace="appointment").start()
    time = league.agree("P1", days=1).proposed_time
    assert due.next_due_time(league.now) == time
    assert due.next_due_time(time) == league.stored.remind_at


def test_the_next_due_time_ends_the_wait_for_another_game(tournament):
    played = tournament(2)
    Match(player("P1"), player("Other"), control=played.stored.time_control)
    assert due.next_due_time(played.start().now) == played.now + other_games.MAX_WAIT


def test_the_next_due_time_lets_an_arena_s_pair_meet_again(tournament):
    arena = tournament(2, format="arena").start().advance("P1 P2").play_round()
    ended = arena.stored.pairings.get().decided_at
    assert due.next_due_time(arena.now) == ended + arenas.REPEAT_AFTER
