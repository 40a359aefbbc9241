"""Pairings and standings that can be checked by hand."""

from dataclasses import replace
from itertools import permutations

import pytest

from tests.formats.simulation import new_schedule
from tournaments.formats import arena, divisions, round_robin, standings, swiss
from tournaments.formats.results import Format, Meeting, Result, bye
from tournaments.formats.tallies import tallies_of

RESULTS = {
    ">": Result.BLUE,
    "<": Result.RED,
    "=": Result.DRAW,
    "+": Result.BLUE_BY_FORFEIT,
    "-": Result.BOTH_FORFEIT,
}


def games(text):
    """Reads "1>2 3=4, 1<3" as two rounds."""
    return tuple(
        Meeting(number, int(blue), int(red), RESULTS[sign])
        for number, part in enumerate(text.split(","), 1)
        for blue, sign, red in part.split()
    )


def pairs(meetings):
    return " ".join("-".join(map(str, each.players)) for each in meetings)


def test_six_players_follow_the_berger_table():
    assert [pairs(round_robin.pair(range(1, 7), number)) for number in range(1, 7)] == [
        *("1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1", "")
    ]


def test_a_swiss_begins_with_the_top_half_against_the_bottom_and_the_last_resting():
    assert pairs(swiss.pair(range(1, 10), [], 1)) == "1-5 6-2 3-7 8-4 9"


@pytest.mark.parametrize("players", [5, 7, 9])
def test_a_player_who_stays_last_gets_no_second_bye(players):
    history, seeds = [], range(1, players + 1)
    for number in range(1, players - 1):
        history += [
            each._replace(
                result=each.result or (Result.BLUE if each.blue < each.red else Result.RED)
            )
            for each in swiss.pair(seeds, history, number)
        ]
    rested = [each.blue for each in history if each.red is None]
    assert rested[0] == players
    assert len(set(rested)) == len(rested)


def test_the_direct_game_comes_before_sonneborn_berger():
    rows = standings.table([1, 2, 3, 4], games("2>1 3>4, 1>3 2<4, 1>4 2>3"))
    assert [(row.player, row.points, row.direct, row.strength) for row in rows] == [
        *((2, 2, 1, 3), (1, 2, 0, 2), (3, 1, 1, 1), (4, 1, 0, 2))
    ]


def test_after_a_drawn_direct_game_it_matters_whom_one_beat():
    rows = standings.table([1, 2, 3, 4], games("1=2 3>4, 1<3 2<4, 1>4 2>3"))
    assert [(row.player, row.points, row.strength) for row in rows] == [
        *((3, 2, 2.5), (2, 1.5, 2.75), (1, 1.5, 1.75), (4, 1, 1.5))
    ]


def buchholz(players, history):
    return {row.player: row.strength for row in standings.table(players, history, is_swiss=True)}


def test_buchholz_adds_the_opponents_points_and_a_bye_is_a_point():
    history = (*games("1>3 2>4, 3>5 1>2"), bye(1, 5), bye(2, 4))
    rows = standings.table([1, 2, 3, 4, 5], history, is_swiss=True)
    assert [(row.player, row.points, row.strength) for row in rows] == [
        *((1, 2, 2), (2, 1, 3), (3, 1, 3), (4, 1, 2), (5, 1, 2))
    ]
    assert [row.place for row in rows] == [1, 2, 2, 4, 4]


def test_the_rounds_that_a_leaver_missed_are_draws_in_their_opponent_s_buchholz():
    history = (*games("1>4 2>3, 1>2, 1>3"), bye(2, 3), bye(3, 2))
    assert buchholz([1, 2, 3, 4], history)[1] == (0 + 0.5 + 0.5) + 2 + 1


def test_the_rounds_before_a_late_entry_are_no_draws():
    history = (*games("1>2, 1>3"), bye(2, 2))
    assert buchholz([1, 2, 3], history)[1] == 1 + 0


def test_an_unplayed_round_counts_one_s_own_points_up_to_a_cap():
    history = (*games("1>2 3>4, 1+3 2>4, 2>3"), bye(3, 1), bye(3, 4))
    found = buchholz([1, 2, 3, 4], history)
    # With 3 points, the forfeit counts no more than the opponent's 1, and the bye half the rounds.
    assert found[1] == 2 + 1 + 1.5
    # The player who stayed away gets their own 1, and not the winner's 3.
    assert found[3] == 1 + 1 + 2


def test_in_a_swiss_a_forfeit_is_no_direct_game():
    rows = standings.table([1, 2, 3, 4], games("1+2 3=4, 3>1 2>4"), is_swiss=True)
    assert [row.direct for row in rows] == [0] * 4


def test_a_pair_whose_game_was_forfeited_may_still_meet_in_a_swiss():
    history = games("1-2 3-4, 1>3 4<2")
    assert {*swiss.pair(range(1, 5), history, 3)[0].players} == {1, 2}


def test_whoever_has_won_by_forfeit_gets_no_bye():
    assert swiss.pair([1, 2, 3], games("1>4 5<2 3+6"), 2)[-1] == bye(2, 2)


def test_a_double_round_robin_that_was_begun_in_plain_berger_order_is_still_whole():
    players = range(1, 7)
    history = [each for number in range(1, 5) for each in round_robin.pair(players, number)]
    for number in range(5, 11):
        history += round_robin.pair(players, number, history, is_double=True)
    assert sorted(each.players for each in history) == sorted(permutations(players, 2))


def test_players_equal_in_everything_share_a_place():
    assert [row.place for row in standings.table([1, 2, 3], games("1>2, 2>3, 3>1"))] == [1, 1, 1]


@pytest.mark.parametrize(("played", "is_annulled"), [("4>1", True), ("4>1, 4<2", False)])
def test_whoever_leaves_before_half_counts_for_nobody(played, is_annulled):
    schedule = replace(
        new_schedule(Format.ROUND_ROBIN, 4),
        history=games(f"{played}, 3+4, 2=1"),
        withdrawn=frozenset({4}),
    )
    rows = {row.player: row for row in schedule.standings()}
    assert rows[4].is_annulled == is_annulled
    assert (rows[3].points, rows[4].points) == ((0, 0) if is_annulled else (1, 1))


@pytest.mark.parametrize(
    ("length", "signs", "winner"),
    [(1, "<", 2), (1, "=>", 2), (1, "==", 1), (2, ">><", 2), (2, ">=", 1), (3, "<>", 2)],
)
def test_a_match_swaps_colours_and_ends_once_it_is_decided(length, signs, winner):
    schedule = new_schedule(Format.KNOCKOUT, 2, games_per_match=length)
    for number, sign in enumerate(signs):
        [meeting] = schedule.next_round()
        assert meeting.blue == 1 + number % 2
        decided = meeting._replace(result=RESULTS[sign])
        schedule = replace(schedule, history=(*schedule.history, decided))
    assert (schedule.next_round(), schedule.standings()[0].player) == ([], winner)


def test_groups_are_dealt_to_and_fro_and_divisions_by_strength():
    assert divisions.snake(8, 4) == [0, 1, 1, 0, 0, 1, 1, 0]
    assert divisions.by_strength(7, 4) == [0, 0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("earned", "newcomers", "moved", "expected"),
    [
        ("", "abcdefg", {}, "abc de fg"),
        ("abc de", "x", {}, "abc dex"),
        ("abc def", "x", {}, "abc defx"),
        ("abc def", "xy", {}, "abc def xy"),
        ("a def", "", {}, "ad ef"),
        ("abc d", "", {}, "abcd"),
        ("abc def", "", {"e": 0}, "abce df"),
        ("ab cd ef", "", {"a": 1}, "bc ad ef"),
        ("ab cd", "", {"a": 1, "d": 0}, "bd ac"),
        ("abc def", "", {"a": 7}, "bc adef"),
    ],
)
def test_a_season_s_divisions_of_three(earned, newcomers, moved, expected):
    found = divisions.for_season(earned.split(), newcomers, 3, moved)
    assert " ".join(map("".join, found)) == expected


def test_an_arena_pairs_close_scores_and_repeats_only_when_allowed():
    tallies = tallies_of(games("1>2 3>4"))
    assert pairs(arena.pair([1, 2, 3, 4], tallies, 2, ())) == "1-3 2-4"
    assert arena.pair([1, 2], tallies, 2, ()) == []
    assert pairs(arena.pair([1, 2], tallies, 2, (1, 2))) == "2-1"
