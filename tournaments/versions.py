"""A tournament's version, which changes with all that its pages show but the boards.

It is derived and not stored, since every game's end would have to lock a counter.
"""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count, Max, Q, Sum

from tournaments.models import Entry, LogEntry, Pairing, Tournament

Version = tuple[object, ...]


def versions_of(tournament_ids: Collection[str]) -> dict[str, Version]:
    """Takes the same few queries for any number of them, and reads no decided pairing."""
    times = "starts_at", "next_round_at", "held_until", "deadline"
    found = Tournament.objects.filter(pk__in=tournament_ids)
    own = list(found.values_list("pk", "previous", "next", "state", "round", "revision", *times))
    # A league's divisions follow the last season's corrections.
    log = LogEntry.objects.filter(tournament__in={pk for row in own for pk in row[:2] if pk})
    lines = dict(log.values_list("tournament").annotate(Count("pk")))
    entries = Entry.objects.filter(tournament__in=tournament_ids)
    undecided = Pairing.objects.filter(tournament__in=tournament_ids, result="")
    sums: defaultdict[str, set[Version]] = defaultdict(set)
    for row in (
        *entries.values_list("tournament", "status").annotate(Sum("pk")),
        *undecided.values_list("tournament").annotate(
            *(Sum("pk"), Count("game"), Count("waiting_since"), Max("proposed_at")),
            agreed=Count("pk", filter=Q(is_agreed=True)),
        ),
    ):
        sums[row[0]].add(row)
    return {row[0]: (row, lines.get(row[0]), lines.get(row[1]), sums[row[0]]) for row in own}


def version_of(tournament_id: str) -> Version:
    return versions_of([tournament_id]).get(tournament_id, ())
