"""Lets a migration go through a large table in bounded memory, and say how far it has got.

Released migrations rely on these functions, so what they do must not change.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Max, Min, QuerySet
from django.dispatch import Signal

progressed = Signal()
"""Sent with the `share` of its rows that a migration has gone through."""

_IDS_IN_A_RANGE = 50_000
_DROP_AND_CREATE = """
    SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = ANY (%(tables)s::regclass[]) AND NOT indisunique
    UNION ALL
    SELECT
        format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I ', conrelid::regclass, conname)
            || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE conrelid = ANY (%(tables)s::regclass[]) AND contype = 'f'
"""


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
    fields = [model._meta.pk, *map(model._meta.get_field, names)]
    table, (key, *columns) = model._meta.db_table, (f'"{field.column}"' for field in fields)
    with connection.cursor() as cursor:
        values = [
            [field.get_db_prep_save(getattr(row, field.attname), cursor.db) for field in fields]
            for row in rows
        ]
        if connection.vendor == "sqlite":
            assignments = ", ".join(f"{column} = %s" for column in columns)
            update = f"UPDATE {table} SET {assignments} WHERE {key} = %s"
            cursor.executemany(update, [[*others, pk] for pk, *others in values])
        elif values:
            assignments = ", ".join(f"{column} = new.{column}" for column in columns)
            row = ", ".join(f"%s::{field.cast_db_type(connection)}" for field in fields)
            new = f"(VALUES ({'), ('.join([row] * len(values))})) new ({key}, {', '.join(columns)})"
            update = f"UPDATE {table} SET {assignments} FROM {new} WHERE {table}.{key} = new.{key}"
            cursor.execute(update, [*chain(*values)])


@contextmanager
def rewriting(*tables: str) -> Iterator[None]:
    """For writing most of their rows, inside a transaction. It lifts no uniqueness.

    PostgreSQL then builds their indexes and checks their foreign keys once, and not row by row.
    """
    if connection.vendor != "postgresql":
        yield
        return
    # A table with checks pending cannot be altered.
    connection.check_constraints()
    with connection.cursor() as cursor:
        cursor.execute(_DROP_AND_CREATE, {"tables": list(tables)})
        statements = cursor.fetchall()
        for drop, _ in statements:
            cursor.execute(drop)
        yield
        connection.check_constraints()
        for _, create in statements:
            cursor.execute(create)
