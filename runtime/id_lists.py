"""Passes many ids to a query as one parameter. Django takes microseconds over each of a list."""

import json
from collections.abc import Collection
from typing import TypeVar

from django.db import connection
from django.db.models.expressions import RawSQL

Id = TypeVar("Id", int, str)

_MAX_LISTED = 500


def among(ids: Collection[Id]) -> Collection[Id] | RawSQL:
    """The right-hand side of an `__in` lookup."""
    if len(ids) <= _MAX_LISTED:
        return ids
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps([*ids])])
    if isinstance(next(iter(ids)), str):
        return RawSQL("SELECT json_array_elements_text(%s::json)", [json.dumps([*ids])])
    return RawSQL("SELECT unnest(%s::bigint[])", [f"{{{json.dumps([*ids])[1:-1]}}}"])
