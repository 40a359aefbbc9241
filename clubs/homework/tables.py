"""The teachers' table of who has done what, by real name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.models import Club
from clubs.homework.progress import Progress, Report, Status
from clubs.pupils.names import real_names


class Row(NamedTuple):
    name: str
    nick: str
    cells: list[tuple[Report, Progress]]


def rows_of(club: Club, reports: Sequence[Report]) -> list[Row]:
    nicks, absent = dict(club.members().values_list("pk", "nick")), Progress(Status.NOT_SET)
    return [
        Row(name, nicks[pk], [(each, each.by_pupil.get(pk, absent)) for each in reports])
        for pk, name in real_names(club).items()
        if pk in nicks
    ]


def spreadsheet(club: Club, reports: Sequence[Report]) -> Iterator[list[object]]:
    """Each piece has a column of words and one of numbers, since "3/5" would become a date."""
    header: list[object] = [_("Pupil"), _("Nick")]
    for each in reports:
        header += [
            f"{each.title} ({each.homework.due_on})",
            _("Solved, of %(needed)d") % {"needed": each.needed},
        ]
    yield header
    for row in rows_of(club, reports):
        cells: list[object] = [row.name, row.nick]
        for _report, progress in row.cells:
            is_set = progress.status != Status.NOT_SET
            cells += [progress.status.label, progress.solved if is_set else None]
        yield cells
