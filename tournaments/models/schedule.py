"""Reads a tournament's players and results, for the pure functions of `formats`."""

from collections import defaultdict

from tournaments.formats.results import Format, Meeting
from tournaments.formats.schedule import Schedule
from tournaments.models.entry import Entry
from tournaments.models.tally import StoredTally
from tournaments.models.tournament import State, Tournament


def schedule_of(tournament: Tournament) -> Schedule:
    """An arena's has its players' tallies in place of the results."""
    seeded = tournament.entries.filter(seed__isnull=False).order_by("seed", "pk")
    columns = "pk", "group", "status", "is_annulled", "place"
    entries = list(seeded.values_list(*columns, named=True))
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for entry in entries:
        groups[entry.group].append(entry.pk)
    is_finished = tournament.state == State.FINISHED
    seeds = tuple(each.pk for each in entries)
    if tournament.format == Format.ARENA:
        history: tuple[Meeting, ...] = ()
        tallies = {pk: each.tally for pk, each in StoredTally.objects.of(seeds).items()}
    else:
        rows = tournament.pairings.order_by("round", "pk").values_list(*Meeting._fields)
        history, tallies = tuple(Meeting.from_row(*row) for row in rows), None
    return Schedule(
        Format(tournament.format),
        tuple(tuple(groups[number]) for number in sorted(groups)),
        seeds,
        history,
        frozenset(each.pk for each in entries if each.status in Entry.GONE),
        tournament.swiss_rounds,
        tournament.is_double,
        tournament.games_per_match,
        tournament.boards,
        removed=frozenset(each.pk for each in entries if each.status == Entry.Status.REMOVED),
        cheaters=frozenset(each.pk for each in entries if each.is_annulled),
        is_finished=is_finished,
        awarded={each.pk: each.place for each in entries} if is_finished else None,
        tallies=tallies,
    )
