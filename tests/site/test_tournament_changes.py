"""A tournament's pages and the leader hear of each change, and know when the next step is due."""

from datetime import timedelta

import pytest

from kropki import Colour
from tests.support.matches import Match
from tests.support.tournaments import player
from tournaments import changes, display
from tournaments.services import entries, organising, other_games, rounds


@pytest.fixture
def is_heard(monkeypatch):
    """Whether a deed is announced to a tournament's room, and gives its pages a new version."""
    keys = []
    monkeypatch.setattr(changes, "changed", keys.append)

    def check(cup, deed):
        before = display.version(cup.stored)
        keys.clear()
        deed()
        return cup.stored.room in keys and display.version(cup.stored) != before

    return check


def test_each_change_of_an_arena_is_heard(tournament, is_heard):
    arena = tournament(2, format="arena")
    assert is_heard(arena, lambda: arena.join("P3"))
    assert is_heard(arena, lambda: arena.withdraw("P3"))
    assert is_heard(arena, arena.start)
    assert is_heard(arena, lambda: entries.pause(arena.id, player("P1")))
    assert is_heard(arena, lambda: arena.join("P1"))
    assert is_heard(arena, lambda: arena.advance("P1 P2"))
    assert is_heard(arena, arena.play_round)
    assert is_heard(arena, lambda: entries.on_became_bot(player("P1")))
    assert is_heard(arena, lambda: arena.manage("cancel"))


def test_each_step_of_an_appointment_is_heard(tournament, is_heard):
    league = tournament(2, pace="appointment").start()
    assert is_heard(league, lambda: league.propose("P1", days=1))
    assert is_heard(league, lambda: league.agree("P1", days=1))
    room = league.pairing_of("P1").room
    assert is_heard(league, lambda: league.advance("P1 P2", room, days=1))


def test_a_page_drawn_while_the_deadline_moves_is_known_to_be_stale(tournament):
    league = tournament(2, pace="appointment").start()
    read_before = league.stored
    organising.move_deadline(league.id, league.organiser, league.now + timedelta(3), league.now)
    assert display.version(read_before) != display.version(league.stored)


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
    assert rounds.next_due_time(played.now) is None
    played.play_round().advance()
    assert rounds.next_due_time(played.now) == played.now + timedelta(seconds=30)


def test_the_next_due_time_is_an_appointment_and_then_the_reminder(tournament):
    league = tournament(2, pace="appointment").start()
    time = league.agree("P1", days=1).proposed_time
    assert rounds.next_due_time(league.now) == time
    assert rounds.next_due_time(time) == league.stored.remind_at


def test_the_next_due_time_ends_the_wait_for_another_game(tournament):
    played = tournament(2)
    Match(player("P1"), player("Other"), control=played.stored.time_control)
    assert rounds.next_due_time(played.start().now) == played.now + other_games.MAX_WAIT


def test_the_next_due_time_lets_an_arena_s_pair_meet_again(tournament):
    arena = tournament(2, format="arena").start().advance("P1 P2").play_round()
    ended = arena.stored.pairings.get().decided_at
    assert rounds.next_due_time(arena.now) == ended + rounds.REPEAT_AFTER
