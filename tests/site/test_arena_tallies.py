"""An arena goes by running totals, which always equal those of its whole history."""

import os
from dataclasses import replace

import pytest
from django.db import connection
from django.utils import timezone

from runtime import timestamps
from tests.support.random_tournaments import RandomTournament
from tests.support.tournaments import player
from tournaments.formats.results import Result
from tournaments.formats.tallies import tallies_of
from tournaments.models import Pairing, StoredTally, Tournament, schedule_of
from tournaments.services import arenas, due, entries, organising, tallies

SEEDS = range(3 * int(os.environ.get("TOURNAMENT_SEEDS", "1")))


def check_against_history(arena):
    history, schedule = arena.history(), schedule_of(arena.stored)
    assert schedule.tallies == {pk: tallies_of(history)[pk] for pk in schedule.seeds}
    assert schedule.standings() == replace(schedule, history=history, tallies=None).standings()
    decided = arena.stored.pairings.exclude(result="").order_by("round")
    ends = {pk: each.decided_at for each in decided for pk in (each.blue_id, each.red_id)}
    assert all(each.free_since == ends[each.pk] for each in StoredTally.objects.all())


@pytest.mark.parametrize("seed", SEEDS)
def test_the_totals_are_those_of_the_history_whatever_happens(member, staff, monkeypatch, seed):
    arena = RandomTournament(member, staff, "arena", "live", seed)
    monkeypatch.setattr(timezone, "now", lambda: arena.now)
    monkeypatch.setattr(timestamps, "now_ms", lambda: timestamps.from_datetime(arena.now))
    arena.start()
    for step in range(8):
        for deed in (arena.step, arena.correct if step % 2 else arena.mishap):
            deed()
            check_against_history(arena)
        if step == 3:
            # As in an arena that an earlier release began.
            StoredTally.objects.all().delete()
            check_against_history(arena)
    assert StoredTally.objects.exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's machine")
def test_a_result_a_pairing_and_the_standings_read_no_more_after_many_games(tournament):
    arena = tournament(2, format="arena").start()
    blue, red = (arena.entry(nick).pk for nick in ("P1", "P2"))

    def steps_after(games):
        first = arena.advance("P1 P2").play_round().stored.round + 1
        played = {"blue_id": blue, "red_id": red, "result": Result.DRAW, "decided_at": arena.now}
        Pairing.objects.bulk_create(
            Pairing(tournament_id=arena.id, round=first + each, **played) for each in range(games)
        )
        Tournament.objects.update(round=first + games)
        tallies.recount(blue, red)
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        try:
            due.next_due_time(arena.now)
            assert arena.advance("P1 P2").undecided()
            assert arena.play_round().points()["P2"] >= games / 2
        finally:
            connection.connection.set_progress_handler(None, 1)
        return len(steps)

    few = steps_after(1)
    assert steps_after(1000) < few + 1000


def drawn(arena):
    ids = set(arena.stored.entries.values_list("user", flat=True))
    return arenas.draw(arena.id, arena.now, {arena.stored.room: ids})


def test_of_two_workers_draws_one_is_stored(tournament):
    arena = tournament(2, format="arena").start()
    for meetings in [drawn(arena), drawn(arena)]:
        arenas.store(arena.id, meetings, arena.now)
    assert len(arena.undecided()) == 1


def test_a_pause_or_a_cancellation_during_the_draw_is_respected(tournament, member):
    arena = tournament(4, format="arena").start()
    meetings = drawn(arena)
    entries.pause(arena.id, player("P1"))
    arenas.store(arena.id, meetings, arena.now)
    assert [{*map(str, each.entries)} for each in arena.undecided()] == [{"P3", "P4"}]
    arena.join("P1")
    meetings = drawn(arena)
    organising.cancel(arena.id, member, arena.now)
    arenas.store(arena.id, meetings, arena.now)
    assert len(arena.undecided()) == 1
