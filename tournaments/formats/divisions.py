"""Splitting players into groups or divisions, and what comes of their tables."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from tournaments.formats import knockout


def snake(players: int, group_size: int) -> list[int]:
    """Returns each seed's group, dealt to and fro so that the groups are about as strong."""
    groups = max(1, min(ceil(players / group_size), players // 3))
    turns = (divmod(seed, groups) for seed in range(players))
    return [groups - 1 - index if turn % 2 else index for turn, index in turns]


def by_strength(players: int, division_size: int) -> list[int]:
    """Returns each seed's division. Sizes differ by one at most, and none is left alone."""
    divisions = max(1, min(ceil(players / division_size), players // 2))
    return sorted(seed % divisions for seed in range(players))


def qualifiers(groups: Sequence[Sequence[int]]) -> list[int]:
    """Seeds each group's first two for the knockout, so that they do not meet again at once."""
    winners = [group[0] for group in groups if group]
    runners_up = [group[1] for group in groups if len(group) > 1]
    rivals = {frozenset(group[:2]) for group in groups if len(group) > 1}
    turns = (
        winners + runners_up[turn:] + runners_up[:turn] for turn in range(len(runners_up) or 1)
    )
    return min(
        turns,
        key=lambda seeds: sum(
            frozenset(each.players) in rivals for each in knockout.first_round(seeds, 0)
        ),
    )


def next_season(divisions: Sequence[Sequence[int]], promotions: int) -> list[int]:
    """Orders a league's players so that each division's best have swapped with the worst above."""
    order = [list(division) for division in divisions]
    for upper, lower in pairwise(order):
        # At most half of each, so that nobody both rises and falls.
        if count := min(promotions, len(upper) // 2, len(lower) // 2):
            upper[-count:], lower[:count] = lower[:count], upper[-count:]
    return [player for division in order for player in division]
