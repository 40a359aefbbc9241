"""Everyone meets everyone, by Berger's tables."""

from collections.abc import Sequence

from tournaments.formats.results import Meeting, bye


def round_count(players: int, *, is_double: bool = False) -> int:
    return (players - 1 + players % 2) * (1 + is_double) if players > 1 else 0


def pair(players: Sequence[int], round_number: int, *, is_double: bool = False) -> list[Meeting]:
    """Returns a round's meetings, or none after the last. A second cycle swaps the colours."""
    if round_number > round_count(len(players), is_double=is_double):
        return []
    rounds = round_count(len(players))
    cycle, index = divmod(round_number - 1, rounds)
    # All but the last player stand in a circle, which turns by half of them each round.
    first = index * (rounds + 1) // 2 % rounds
    pairs = [
        ((first + step) % rounds, (first - step) % rounds) for step in range(1, (rounds + 1) // 2)
    ]
    if has_last := len(players) % 2 == 0:
        pairs.insert(0, (rounds, first) if index % 2 else (first, rounds))
    meetings = [
        Meeting(round_number, players[red if cycle else blue], players[blue if cycle else red])
        for blue, red in pairs
    ]
    return meetings if has_last else [*meetings, bye(round_number, players[first])]
