"""Swiss pairing, as the matching with the least total cost."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from tournaments.formats import colours
from tournaments.formats.results import Meeting, bye
from tournaments.formats.standings import points_by_player

# Each kind of fault costs more than any number of the kinds below it.
_REPEAT, _COLOUR_LIMIT, _SCORE_GAP, _COLOUR_WISH = 10**21, 10**18, 10**10, 10**7
_MAX_COST = 100 * _REPEAT


def pair(players: Sequence[int], history: Sequence[Meeting], round_number: int) -> list[Meeting]:
    """Pairs the players, given in the order of their seeds. The best scores' games come first."""
    # Imported late, since only a worker that pairs a Swiss needs it.
    import rustworkx

    points = points_by_player(history, bye_points=1)
    ranked = sorted(players, key=lambda player: -points[player])
    costs = _Costs(ranked, points, history)
    nodes: list[int | None] = [*ranked, None] if len(ranked) % 2 else [*ranked]
    graph: rustworkx.PyGraph[int | None, int] = rustworkx.PyGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(
        [
            (a, b, _MAX_COST - costs.of(ranked[a], nodes[b]))
            for a, b in combinations(range(len(nodes)), 2)
        ]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    meetings, byes = list[Meeting](), list[Meeting]()
    for a, b in sorted(map(sorted, matching)):
        if (other := nodes[b]) is None:
            byes.append(bye(round_number, ranked[a]))
        else:
            blue, red = colours.seat(ranked[a], other, len(meetings), costs.histories)
            meetings.append(Meeting(round_number, blue, red))
    return meetings + byes


class _Costs:
    def __init__(
        self, ranked: list[int], points: defaultdict[int, float], history: Sequence[Meeting]
    ) -> None:
        self.histories = colours.histories_of(history)
        self._preferences = {player: self.histories[player].preference for player in ranked}
        self._halves = {player: round(2 * points[player]) for player in ranked}
        self._lowest = min(self._halves.values(), default=0)
        self._ranks = {player: rank for rank, player in enumerate(ranked)}
        # A forfeit is no meeting, and its winner has had a free point, as with a bye (C.04.1-2).
        self._met = Counter(
            (player, each.opponent_of(player) if each.was_played else None)
            for each in history
            for player in each.players
            if not each.is_forfeited_by(player)
        )
        self._group_sizes = Counter(self._halves.values())

    def of(self, player: int, other: int | None) -> int:
        """`player` is the higher ranked. With no `other`, it is the cost of their bye."""
        score = self._halves[player]
        repeats = self._met[player, other] * _REPEAT
        if other is None:
            from_bottom = len(self._ranks) - self._ranks[player]
            return repeats + (score - self._lowest + 1) ** 2 * _SCORE_GAP + from_bottom**2
        gap, distance = score - self._halves[other], self._ranks[other] - self._ranks[player]
        clash = colours.clash(self._preferences[player], self._preferences[other])
        # Within a score the top half meets the bottom half, and across scores the nearest meet.
        ideal = 1 if gap else self._group_sizes[score] // 2
        return (
            repeats
            + (0, _COLOUR_WISH, _COLOUR_LIMIT)[clash]
            + gap**2 * _SCORE_GAP
            + abs(distance - ideal) ** 2 // 8
            + abs(distance - ideal)
        )
