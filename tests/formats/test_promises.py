"""What each format promises, in thousands of random tournaments."""

from collections import Counter, defaultdict
from functools import cache
from itertools import chain, combinations, pairwise, permutations
from math import ceil, log2
from random import Random

import pytest

from tests.formats.simulation import PLAYED, new_schedule, played_out, rounds_of
from tournaments.formats import arena, divisions
from tournaments.formats.colours import MAX_IMBALANCE, histories_of
from tournaments.formats.results import Format, Result
from tournaments.formats.standings import points_by_player
from tournaments.formats.tallies import tallies_of

WITH_ROUNDS = [each for each in Format if each not in (Format.ARENA, Format.TEAM_MATCH)]


def random_schedules(kind, count, most=14):
    for seed in range(count):
        random = Random(seed)
        players = random.randint(4 if kind is Format.GROUPS else 2, most)
        terms = {
            "group_size": random.randint(3, 6),
            "swiss_rounds": random.randint(1, min(7, players - 1)),
            "is_double": random.random() < 0.3,
            "games_per_match": random.randint(1, 4),
        }
        yield new_schedule(kind, players, **terms), random


@pytest.mark.parametrize("kind", WITH_ROUNDS)
def test_nobody_plays_twice_in_a_round_and_places_have_no_gaps(kind):
    for schedule, random in random_schedules(kind, 200):
        for before, meetings in rounds_of(schedule, random):
            seated = [player for each in meetings for player in each.players]
            assert len(seated) == len(set(seated))
            assert {each.round for each in meetings} <= {before.round + 1}
        rows = before.standings()
        assert sorted(row.player for row in rows) == [*before.seeds]
        places = [row.place for row in rows if row.place]
        assert places == [row.place for row in rows[: len(places)]]
        assert places == [1 + sum(other < place for other in places) for place in sorted(places)]


@pytest.mark.parametrize("kind", [Format.ROUND_ROBIN, Format.LEAGUE, Format.GROUPS])
def test_everyone_in_a_table_meets_everyone_with_even_colours(kind):
    for schedule, random in random_schedules(kind, 200):
        history = played_out(schedule, random).history
        games = [each.players for each in history if each.red and not each.stage]
        if schedule.is_double:
            expected = [pair for group in schedule.groups for pair in permutations(group, 2)]
            assert sorted(games) == sorted(expected)
        else:
            expected = [pair for group in schedule.groups for pair in combinations(group, 2)]
            assert sorted(tuple(sorted(pair)) for pair in games) == sorted(expected)
        blues, reds = (Counter(each) for each in zip(*games, strict=True))
        assert all(abs(blues[each] - reds[each]) <= 1 for each in schedule.seeds)


def has_three_in_a_row(history):
    colours = defaultdict(str)
    for each in history:
        if each.result.was_played:
            colours[each.blue] += "b"
            colours[each.red] += "r"
    return any("bbb" in each or "rrr" in each for each in colours.values())


@pytest.mark.parametrize("is_double", [False, True])
def test_no_round_robin_gives_one_colour_three_times_in_a_row(is_double):
    for players in range(2, 31):
        schedule = new_schedule(Format.ROUND_ROBIN, players, is_double=is_double)
        assert not has_three_in_a_row(played_out(schedule, Random(1), mishaps=0).history)


def test_a_table_holds_exactly_the_points_of_the_games_that_count():
    for schedule, random in random_schedules(Format.ROUND_ROBIN, 300):
        finished = played_out(schedule, random)
        rows = finished.standings()
        annulled = {row.player for row in rows if row.is_annulled}
        counted = [each for each in finished.history if each.red and not annulled & {*each.players}]
        assert annulled <= finished.withdrawn
        assert sum(row.points for row in rows) == sum(
            each.result is not Result.BOTH_FORFEIT for each in counted
        )
        points = [row.points for row in rows if row.place]
        assert points == sorted(points, reverse=True)


def fewest_repeats(players, met):
    """By trying every pairing. A bye, or a win by forfeit, is a meeting with None."""

    @cache
    def best(left):
        first, rest = left[:1], left[1:]
        options = (
            met[first[0], other] + best(tuple(each for each in rest if each != other))
            for other in rest
        )
        return min(options, default=0)

    return best((*players, None) if len(players) % 2 else tuple(players))


def test_a_swiss_repeats_a_meeting_or_a_bye_only_if_no_pairing_avoids_it():
    forced = 0
    for schedule, random in random_schedules(Format.SWISS, 800, most=11):
        for before, meetings in rounds_of(schedule, random):
            active = [each for each in before.seeds if each not in before.withdrawn]
            if not meetings:
                assert before.round == before.swiss_rounds or len(active) < 2
                break
            assert sorted(player for each in meetings for player in each.players) == active
            met = Counter(
                (player, each.opponent_of(player) if each.result.was_played else None)
                for each in before.history
                for player in each.players
                if not each.is_forfeited_by(player)
            )
            repeats = sum(met[each.blue, each.red] for each in meetings)
            assert repeats == fewest_repeats(active, met)
            forced += repeats > 0
    assert forced, "no tournament ran out of opponents"


def test_in_a_roomy_swiss_close_scores_meet_and_colours_stay_balanced():
    gaps = Counter()
    for seed in range(60):
        random = Random(seed)
        schedule = new_schedule(Format.SWISS, random.randint(20, 40), swiss_rounds=7)
        for before, meetings in rounds_of(schedule, random, mishaps=0.03):
            points = points_by_player(before.history, bye_points=1)
            gaps.update(abs(points[each.blue] - points[each.red]) for each in meetings if each.red)
            extra_blues = (each.extra_blues for each in histories_of(before.history).values())
            assert max(map(abs, extra_blues), default=0) <= MAX_IMBALANCE
        assert not has_three_in_a_row(before.history)
    assert gaps[0] > 0.7 * gaps.total()
    assert gaps[0] + gaps[0.5] + gaps[1] > 0.98 * gaps.total()


@pytest.mark.parametrize("kind", [Format.KNOCKOUT, Format.GROUPS])
def test_a_bracket_halves_until_one_is_left_who_is_then_first(kind):
    for schedule, random in random_schedules(kind, 400, most=24):
        finished = played_out(schedule, random)
        stages = finished.bracket()
        if not stages:
            assert sum(map(len, finished.finishing_order())) < 2
            continue
        entrants = [player for match in stages[0] for player in match.players]
        assert len(stages) == ceil(log2(len(entrants)))
        for stage in stages:
            assert sorted(player for match in stage for player in match.players) == sorted(entrants)
            entrants = [match.winner for match in stage]
            for match in stage:
                assert match.games <= schedule.games_per_match + 1
                assert match.points[match.players.index(match.winner)] == max(match.points)
        if any(stages[-1][0].points) and entrants[0] in finished.placed():
            assert [row.player for row in finished.standings() if row.place == 1] == entrants


def test_if_the_favourites_win_the_best_two_seeds_meet_in_the_final():
    class Favourite:
        def __init__(self):
            self.random, self.choice = lambda: 1, lambda _: Result.BLUE

    for players in range(2, 70):
        stages = played_out(new_schedule(Format.KNOCKOUT, players), Favourite()).bracket()
        byes = sorted(match.players[0] for match in stages[0] if len(match.players) == 1)
        assert byes == [*range(1, 2 ** len(stages) - players + 1)]
        assert stages[-1][0].players == (1, 2)


def test_the_first_two_of_a_group_go_on_and_do_not_meet_at_once():
    for schedule, random in random_schedules(Format.GROUPS, 200, most=32):
        finished = played_out(schedule, random, mishaps=0)
        best = [frozenset(group[:2]) for group in finished.finishing_order()]
        first_stage = [frozenset(match.players) for match in finished.bracket()[0]]
        assert frozenset().union(*first_stage) == frozenset().union(*best)
        assert len(best) == 1 or not set(best) & set(first_stage)


def test_between_seasons_as_many_go_up_as_down_and_by_one_division():
    for schedule, random in random_schedules(Format.LEAGUE, 300, most=24):
        finished = played_out(schedule, random, mishaps=0)
        tables = finished.finishing_order()
        later = [*map(set, finished.next_season(promotions := random.randint(1, 2)))]
        for number, (upper, lower) in enumerate(pairwise(tables)):
            count = min(promotions, len(upper) // 2, len(lower) // 2)
            assert later[number] & {*lower} == {*lower[:count]}
            assert later[number + 1] & {*upper} == {*upper[-count:]}


def test_whoever_joins_or_leaves_nobody_starts_below_their_division_or_alone():
    for seed in range(2000):
        random, ids = Random(seed), iter(range(100))
        earned, [newcomers] = (
            [[next(ids) for _ in range(random.randint(0, 5))] for _ in range(count)]
            for count in (random.randint(0, 4), 1)
        )
        everybody = sorted(chain(*earned, newcomers))
        moved = {each: random.randint(0, 4) for each in everybody if random.random() < 0.2}
        plain, arranged = (
            divisions.for_season(earned, newcomers, random.randint(2, 5), each)
            for each in ({}, moved)
        )
        for found in (plain, arranged):
            assert sorted(chain(*found)) == everybody
            assert len(everybody) < 2 or min(map(len, found)) >= 2
        for number, players in enumerate(earned):
            assert {*players} <= {*chain(*plain[: number + 1])}


def test_an_arena_leaves_nobody_waiting_who_could_have_a_new_opponent():
    for seed in range(300):
        random, history = Random(seed), []
        players = range(1, random.randint(3, 12))
        for number in range(1, 12):
            free = random.sample(players, random.randint(0, len(players)))
            last = {player: each.opponent_of(player) for each in history for player in each.players}
            meetings = arena.pair(free, tallies_of(history), number, may_repeat=())
            seated = [player for each in meetings for player in each.players]
            assert len(seated) == len(set(seated))
            assert set(seated) <= set(free)

            def have_just_met(one, other, last=last):
                return last.get(one) == other and last.get(other) == one

            assert not any(have_just_met(*each.players) for each in meetings)
            assert all(have_just_met(*pair) for pair in combinations({*free} - {*seated}, 2))
            history += [each._replace(result=random.choice(PLAYED)) for each in meetings]
