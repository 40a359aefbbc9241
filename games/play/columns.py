"""Any lists of JSON values as few bytes, with no knowledge of what they mean.

Events repeat their keys and count upward. So objects are taken apart into a column for each key,
and integers become the differences between them, which compress several times better than rows.
`PackedEvents.VERSION` names this format.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

_Column = list[Any]
"""One of these:

    ["values", values]
    ["integers", the first and then each difference]
    ["objects", {key: column}], for objects with the same keys in the same order
    ["mixed", each value's index into the columns, a column for each shape]
"""


def pack(lists: Mapping[str, list[Any]]) -> bytes:
    columns = {name: _encode(values) for name, values in lists.items()}
    return zlib.compress(json.dumps(columns, separators=(",", ":")).encode())


def unpack(data: bytes, *names: str) -> list[list[Any]]:
    """Returns the lists with those names."""
    columns = json.loads(zlib.decompress(data))
    return [_decode(columns[name]) for name in names]


def _shape_of(value: object) -> tuple[str, ...] | str:
    if isinstance(value, dict) and value:
        return tuple(value)
    # `isinstance` would take True for 1.
    return "integers" if type(value) is int else "values"


def _encode(values: list[Any]) -> _Column:
    shapes = [*map(_shape_of, values)]
    if len(set(shapes)) > 1:
        groups = defaultdict(list)
        for shape, value in zip(shapes, values, strict=True):
            groups[shape].append(value)
        indices = {shape: index for index, shape in enumerate(groups)}
        return ["mixed", [indices[shape] for shape in shapes], [*map(_encode, groups.values())]]
    if not values or shapes[0] == "values":
        return ["values", values]
    if shapes[0] == "integers":
        return ["integers", [value - before for before, value in pairwise([0, *values])]]
    return ["objects", {key: _encode([each[key] for each in values]) for key in shapes[0]}]


def _decode(column: _Column) -> list[Any]:
    match column:
        case ["values", list(values)]:
            return values
        case ["integers", differences]:
            return [*accumulate(differences)]
        case ["objects", by_key]:
            return _objects({key: _decode(each) for key, each in by_key.items()})
        case ["mixed", indices, columns]:
            groups = [iter(_decode(each)) for each in columns]
            return [next(groups[index]) for index in indices]
    raise ValueError("A packed column is damaged.")


def _objects(by_key: dict[str, list[Any]]) -> list[dict[str, Any]]:
    # Filling copies a key at a time is twice as quick as a `dict(zip(...))` for each object.
    blank = dict.fromkeys(by_key)
    objects = [blank.copy() for _ in next(iter(by_key.values()))]
    for key, values in by_key.items():
        for each, value in zip(objects, values, strict=True):
            each[key] = value
    return objects
