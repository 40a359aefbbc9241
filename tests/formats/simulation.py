"""Plays a tournament at random, with draws, forfeits, withdrawals and late entries."""

from dataclasses import replace
from itertools import groupby

from tournaments.formats import divisions
from tournaments.formats.results import Format, Result
from tournaments.formats.schedule import Schedule

PLAYED = (Result.BLUE, Result.BLUE, Result.RED, Result.RED, Result.DRAW)
FORFEITS = (Result.BLUE_BY_FORFEIT, Result.RED_BY_FORFEIT, Result.BOTH_FORFEIT)


def new_schedule(kind, players, group_size=4, **terms):
    seeds = tuple(range(1, players + 1))
    split = {Format.GROUPS: divisions.snake, Format.LEAGUE: divisions.by_strength}.get(kind)
    numbers = split(players, group_size) if split else [0] * players
    by_group = groupby(sorted(zip(numbers, seeds, strict=True)), key=lambda each: each[0])
    groups = tuple(tuple(seed for _, seed in members) for _, members in by_group)
    return Schedule(kind, groups, seeds, **terms)


def rounds_of(schedule, random, mishaps=0.08):
    """Yields the schedule before each round with that round's meetings, and last with none."""
    while meetings := schedule.next_round():
        assert schedule.has_next_round()
        yield schedule, meetings
        decided = [
            each._replace(result=_result(schedule, each, random, mishaps)) for each in meetings
        ]
        leaving = {player for player in schedule.seeds if random.random() < mishaps / 3}
        schedule = replace(
            schedule, history=(*schedule.history, *decided), withdrawn=schedule.withdrawn | leaving
        )
        if schedule.format is Format.SWISS and random.random() < mishaps:
            seeds = (*schedule.seeds, len(schedule.seeds) + 1)
            schedule = replace(schedule, seeds=seeds, groups=(seeds,))
    assert not schedule.has_next_round()
    yield schedule, []


def played_out(schedule, random, mishaps=0.08):
    *_, (finished, _) = rounds_of(schedule, random, mishaps)
    return finished


def _result(schedule, meeting, random, mishaps):
    if meeting.result:
        return meeting.result
    if schedule.withdrawn.intersection(meeting.players):
        return Result.by_forfeit(*(each not in schedule.withdrawn for each in meeting.players))
    return random.choice(FORFEITS if random.random() < mishaps else PLAYED)
