"""Whatever an organiser pairs by hand, each format keeps its promises."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from tournaments.formats import by_hand, team_ranking
from tournaments.formats.results import Format, Result
from tournaments.formats.schedule import Schedule
from tournaments.formats.standings import Row


def meddled_with(kind, seed, **terms):
    """Plays a tournament in which an organiser tries three changes in each round."""
    random = Random(seed)
    seeds = tuple(range(1, random.randint(4, 9) + 1))
    groups = (seeds[:2], seeds[2:]) if kind is Format.TEAM_MATCH else (seeds,)
    schedule = Schedule(kind, groups, seeds, swiss_rounds=3, **terms)
    while drawn := schedule.next_round():
        earlier = schedule.history
        for _ in range(3):
            blue, red = random.sample(seeds, 2)
            red = None if random.random() < 0.2 else red
            now = replace(schedule, history=(*earlier, *drawn))
            if change := by_hand.pair(now, drawn, blue, red):
                drawn = [each for each in drawn if each not in change.dropped] + change.added
                assert (blue, red) in [(each.blue, each.red) for each in drawn]
        players = [player for each in drawn for player in each.players]
        assert len(players) == len(set(players))
        played = (each._replace(result=each.result or Result.BLUE) for each in drawn)
        schedule = replace(schedule, history=(*earlier, *played))
    return schedule


@pytest.mark.parametrize("is_double", [False, True])
def test_in_a_round_robin_everyone_still_meets_everyone(is_double):
    for seed in range(100):
        schedule = meddled_with(Format.ROUND_ROBIN, seed, is_double=is_double)
        met = Counter(tuple(sorted(each.players)) for each in schedule.history if each.red)
        assert met == dict.fromkeys(combinations(schedule.seeds, 2), 1 + is_double)


def test_in_a_swiss_everyone_is_in_every_round():
    for seed in range(100):
        schedule = meddled_with(Format.SWISS, seed)
        rounds = Counter(player for each in schedule.history for player in each.players)
        assert rounds == dict.fromkeys(schedule.seeds, 3)


def test_in_a_knockout_all_but_one_lose_once():
    for seed in range(100):
        schedule = meddled_with(Format.KNOCKOUT, seed)
        losers = [each.red for each in schedule.history if each.red]
        assert len(losers) == len(set(losers)) == len(schedule.seeds) - 1


def test_in_a_team_match_each_board_has_one_player_of_each_team():
    for seed in range(100):
        schedule = meddled_with(Format.TEAM_MATCH, seed, is_double=True)
        boards = sorted((each.round, each.slot) for each in schedule.history)
        assert boards == [(1, 0), (1, 1), (2, 0), (2, 1)]
        assert all(min(each.players) <= 2 < max(each.players) for each in schedule.history)


def test_teams_are_ranked_by_their_best_placed_players_and_a_tie_by_the_very_best():
    points = {1: 3, 2: 1, 3: 1, 4: 2, 5: 2, 6: 5, 7: 4}
    rows = [Row(pk, None if pk == 6 else 1, each, 0, 0, 0, 0) for pk, each in points.items()]
    teams = {1: "A", 2: "A", 3: "A", 4: "B", 5: "B", 6: "B"}
    ranking = team_ranking.rank(rows, teams, 2)
    assert [each[:3] for each in ranking] == [("A", 1, 4), ("B", 2, 4)]
