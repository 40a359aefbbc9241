"""What every tournament promises, whatever happens. `TOURNAMENT_SEEDS=100` tries more of each."""

import os
from contextlib import suppress
from itertools import cycle

import pytest
from django.utils import timezone

from runtime import timestamps
from runtime.errors import Refusal
from tests.support.random_tournaments import PACES, RandomTournament
from tests.support.tournaments import player
from tournaments.formats.results import Format
from tournaments.services import entries, organising

SEEDS = range(int(os.environ.get("TOURNAMENT_SEEDS", "1")))
# Each format has one pace that is not slow, and each pace at least one format.
_QUICK = {kind: "live" if kind == "arena" else pace for kind, pace in zip(Format, cycle(PACES))}
KINDS = [
    pytest.param(kind, pace, marks=() if _QUICK[kind] == pace else pytest.mark.slow)
    for kind in Format
    for pace in PACES
    if kind != "arena" or pace == "live"
]
MAX_STEPS = 300


def run_to_the_end(tournament):
    for _ in range(MAX_STEPS):
        if (state := tournament.stored.state) == "finished":
            return True
        if state == "running":
            tournament.step()
            continue
        try:
            tournament.start()
        except Refusal:
            # The first draw was undone, and too few are left to begin again.
            return False
    pytest.fail(f"It does not end, after {tournament.done}")


def check_places(tournament, client):
    stored = tournament.stored
    players = list(stored.entries.exclude(seed=None))
    history = tournament.history()
    came = {pk for each in history if each.was_played for pk in each.players}
    assert all(each.result for each in history)
    assert not stored.pairings.filter(
        game__is_unplayed=True, result__in=("1-0", "0-1", "1/2-1/2")
    ).exclude(pk__in=stored.log.exclude(pairing=None).values("pairing"))
    for entry in players:
        was_banned = entry.pk in tournament.bans and tournament.bans[entry.pk] <= stored.ended_at
        is_out = entry.status == "removed" or was_banned or entry.pk in tournament.absent
        if is_out or entry.pk not in came or entry.pk in tournament.annulled:
            assert entry.place is None, (str(entry), tournament.done)
        elif entry.status != "withdrawn":
            assert entry.place, (str(entry), tournament.done)
        assert entry.is_annulled == (entry.pk in tournament.annulled)
    by_division = stored.format == "league"
    for group in {each.group * by_division for each in players}:
        places = sorted(e.place for e in players if e.place and e.group * by_division == group)
        assert places == [1 + sum(other < place for other in places) for place in places]
    shown = client.get(f"/api/tournaments/{tournament.id}").json()["standings"]
    assert sum(row["place"] is not None for row in shown) == sum(bool(e.place) for e in players)
    assert f"Players: {len(players)}" in client.get(tournament.url).text


def check_promotions(tournament):
    """People come and go before the next season, and the last one's results are still corrected."""
    random, last = tournament.random, tournament.stored
    season = organising.next_season(tournament.id, tournament.organiser)
    for entry in season.entries.order_by("pk"):
        if random.random() < 0.2:
            entries.withdraw(season.pk, entry.user, tournament.now)
    for number in range(random.randint(0, 3)):
        entries.join(season.pk, player(f"N{number}"))
    with suppress(Refusal):
        tournament.correct()
    if season.entries.count() < 2:
        return
    organising.start(season.pk, tournament.organiser, tournament.now)
    now_in = dict(season.entries.values_list("user", "group"))
    assert all([*now_in.values()].count(group) > 1 for group in now_in.values())
    players = list(last.entries.exclude(seed=None))
    sizes = [sum(each.group == group for each in players) for group in range(len(players))]
    for entry in players:
        if entry.user_id not in now_in or entry.is_gone or not entry.place:
            continue
        rivals = [each for each in players if each.group == entry.group and not each.is_gone]
        as_good = sum(each.place <= entry.place for each in rivals if each.place)
        unplaced = sum(not each.place for each in rivals)
        lowest = entry.group + (as_good + unplaced > sizes[entry.group] - last.promotions)
        if entry.group and as_good <= last.promotions:
            lowest = entry.group - 1
        assert now_in[entry.user_id] <= lowest, (str(entry), tournament.done)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("kind", "pace"), KINDS)
def test_it_ends_with_earned_places_and_promotions(
    member, staff, client, monkeypatch, kind, pace, seed
):
    tournament = RandomTournament(member, staff, kind.value, pace, seed)
    monkeypatch.setattr(timezone, "now", lambda: tournament.now)
    monkeypatch.setattr(timestamps, "now_ms", lambda: timestamps.from_datetime(tournament.now))
    if not run_to_the_end(tournament):
        return
    check_places(tournament, client)
    tournament.mishap()
    tournament.mishap()
    if run_to_the_end(tournament):
        check_places(tournament, client)
        if kind is Format.LEAGUE:
            check_promotions(tournament)
