"""A tournament's pages hear of each change."""

from datetime import timedelta

import pytest

from tests.support.tournaments import player
from tournaments import changes
from tournaments.services import entries, organising
from tournaments.versions import version_of


@pytest.fixture
def is_heard(monkeypatch):
    """Whether a deed is announced to a tournament's room, and gives its pages a new version."""
    keys = []
    monkeypatch.setattr(changes, "changed", keys.append)

    def check(cup, deed):
        before = version_of(cup.id)
        keys.clear()
        deed()
        return cup.stored.room in keys and version_of(cup.id) != before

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


def test_a_moved_deadline_is_heard(tournament, is_heard):
    league = tournament(2, pace="appointment").start()
    moved = league.id, league.organiser, league.now + timedelta(3), league.now
    assert is_heard(league, lambda: organising.move_deadline(*moved))
