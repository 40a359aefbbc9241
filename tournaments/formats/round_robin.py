"""Everyone meets everyone, by Berger's tables."""

from collections.abc import Iterator, Sequence

from tournaments.formats.results import Meeting, bye


def round_count(players: int, *, is_double: bool = False) -> int:
    return (players - 1 + players % 2) * (1 + is_double) if players > 1 else 0


def pair(
    players: Sequence[int],
    round_number: int,
    history: Sequence[Meeting] = (),
    *,
    is_double: bool = False,
) -> list[Meeting]:
    """Returns a round's meetings, or none after the last. A second cycle swaps the colours."""
    return next(choices(players, round_number, history, is_double=is_double), [])


def choices(
    players: Sequence[int], round_number: int, history: Sequence[Meeting], *, is_double: bool
) -> Iterator[list[Meeting]]:
    """The rows of the table that this cycle has yet to play, from the one that is due."""
    if round_number > round_count(len(players), is_double=is_double):
        return
    rounds = round_count(len(players))
    cycle, due = divmod(round_number - 1, rounds)
    if is_double and rounds > 1 and round_number in (rounds - 1, rounds):
        # The first cycle's last two rounds change places, or somebody would have one colour three
        # times in a row (FIDE's C.05, annex 1).
        due = 2 * rounds - 3 - due
    earlier = [each for each in history if each.round < round_number]
    met = {frozenset(each.players) for each in earlier if each.round > cycle * rounds}
    # An organiser may have swapped a pair's colours in the first cycle.
    seated = {each.players for each in earlier}
    for step in range(rounds):
        row = _berger(players, cycle * rounds + (due + step) % rounds, round_number)
        if frozenset(row[0].players) not in met:
            yield [each.reversed() if each.players in seated else each for each in row]


def _berger(players: Sequence[int], row: int, round_number: int) -> list[Meeting]:
    rounds = round_count(len(players))
    cycle, index = divmod(row, rounds)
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
