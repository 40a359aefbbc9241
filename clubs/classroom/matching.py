"""Who plays whom when a class is paired."""

from collections.abc import Set
from itertools import combinations
from random import Random
from typing import NamedTuple

import rustworkx

_MAX_WEIGHT = 10**6
_REPEAT_COST = 10_000
"""In rating points, for each of the recent games that two have had together."""
_JITTER = 50


class Pupil(NamedTuple):
    id: int
    rating: float
    recent: tuple[int | None, ...] = ()
    """Their latest opponents, newest first. None is the computer."""
    blues: int = 0
    """How many more of those games they had as Blue than as Red."""
    blocked: Set[int] = frozenset()


def pair(pupils: list[Pupil], random: Random) -> tuple[list[tuple[int, int]], list[int]]:
    """Returns the pairs, Blue first, and who is left over.

    It pairs as many as blocks allow, then avoids recent opponents, and then gaps in rating. The
    odd one out changes from time to time too.
    """
    graph: rustworkx.PyGraph[Pupil | None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([*pupils, *([None] if len(pupils) % 2 else [])])
    for one, other in combinations(graph.node_indices(), 2):
        first, second = pupils[one], graph[other]
        if second is None or second.id not in first.blocked:
            cost = _cost(first, second) + random.randrange(_JITTER)
            graph.add_edge(one, other, _MAX_WEIGHT - cost)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = []
    for nodes in sorted(map(sorted, matching)):
        if max(nodes) < len(pupils):
            both = [pupils[node] for node in random.sample(nodes, 2)]
            blue, red = sorted(both, key=lambda each: each.blues)
            pairs.append((blue.id, red.id))
    paired = {pk for each in pairs for pk in each}
    return pairs, [each.id for each in pupils if each.id not in paired]


def _cost(pupil: Pupil, opponent: Pupil | None) -> int:
    opponent_id, gap = (opponent.id, pupil.rating - opponent.rating) if opponent else (None, 0)
    # The more recent, the worse.
    repeats = (1 / age for age, pk in enumerate(pupil.recent, 1) if pk == opponent_id)
    return round(_REPEAT_COST * sum(repeats) + abs(gap))
