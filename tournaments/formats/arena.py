"""Pairs whoever is free in an arena, neighbours in the standings first."""

from collections.abc import Collection, Mapping, Sequence

from tournaments.formats import colours
from tournaments.formats.results import Meeting
from tournaments.formats.tallies import Tally


def pair(
    free: Sequence[int],
    tallies: Mapping[int, Tally],
    round_number: int,
    may_repeat: Collection[int],
) -> list[Meeting]:
    """`free` has those who have waited longest first, so the odd one out is the latest to come.

    Two players meet twice running only if both are in `may_repeat`.
    """
    points = {player: tallies[player].points for player in free}
    last = {player: tallies[player].last_opponent for player in free}
    histories = {player: tallies[player].colours for player in free}

    def is_repeat(one: int, other: int) -> bool:
        return last[one] == other and last[other] == one

    waiting, meetings = list(free), list[Meeting]()
    while waiting:
        player = waiting.pop(0)
        # The latest to come is left out first, unless nobody else will do.
        spare = waiting[-1] if len(waiting) % 2 == 0 and waiting else None
        choices = [
            (is_repeat(player, other), other == spare, abs(points[player] - points[other]), index)
            for index, other in enumerate(waiting)
            if not is_repeat(player, other) or (player in may_repeat and other in may_repeat)
        ]
        if choices:
            other = waiting.pop(min(choices)[-1])
            blue, red = colours.seat(player, other, round_number, histories)
            meetings.append(Meeting(round_number, blue, red))
    return meetings
