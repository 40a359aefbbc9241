"""Lets a migration go through a large table in bounded memory, and say how far it has got.

Released migrations rely on these functions, so what they do must not change.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import Max, Min, QuerySet
from django.dispatch import Signal

progressed = Signal()
"""Sent with the `share` of its rows that a migration has gone through."""

_IDS_IN_A_RANGE = 50_000


def batches(rows: QuerySet[Any], size: int) -> Iterator[list[Any]]:
    """Reads the rows in the order of their keys. The caller may change or delete them meanwhile."""
    total, done = rows.count(), 0
    remaining = rows = rows.order_by("pk")
    while done < total and (batch := list(remaining[:size])):
        remaining = rows.filter(pk__gt=batch[-1].pk)
        yield batch
        done += len(batch)
        progressed.send(None, share=done / total)


def id_ranges(model: Any) -> Iterator[tuple[int, int]]:
    """Covers a table with pairs of a first and a last id, for work that SQL can do alone."""
    # SQLite would read the whole table to find both in one query.
    first, last = (model.objects.aggregate(id=end("pk"))["id"] or 0 for end in (Min, Max))
    for start in range(first, last + 1, _IDS_IN_A_RANGE):
        progressed.send(None, share=(start - first) / (last + 1 - first))
        yield start, start + _IDS_IN_A_RANGE - 1


def save(model: Any, rows: Iterable[Any], names: Sequence[str]) -> None:
    """As `bulk_update`, whose SQL takes far longer to write than to run."""
    fields = [*map(model._meta.get_field, names), model._meta.pk]
    *assignments, condition = (f'"{field.column}" = %s' for field in fields)
    update = f'UPDATE "{model._meta.db_table}" SET {", ".join(assignments)} WHERE {condition}'
    with connection.cursor() as cursor:
        values = [
            [field.get_db_prep_save(getattr(row, field.attname), cursor.db) for field in fields]
            for row in rows
        ]
        cursor.executemany(update, values)
