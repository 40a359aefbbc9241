from collections.abc import Sequence
from typing import TypeVar

from tournaments.models import Entry, Pairing

Row = TypeVar("Row", Entry, Pairing)


def update(rows: Sequence[Row], *fields: str) -> None:
    """Saves these fields of rows that are locked, since one that was deleted would come back.

    An upsert, which takes a fraction of the time that `bulk_update` needs to build its query.
    """
    if rows:
        type(rows[0]).objects.bulk_create(
            rows, update_conflicts=True, update_fields=fields, unique_fields=["pk"]
        )
