"""The lobby's lists. Apps above this one register their own."""

from collections.abc import Callable
from typing import NamedTuple

from kropki.serial import Json


class Item(NamedTuple):
    context: Json
    """For the row's template."""
    user_ids: tuple[int, ...] = ()
    """Whose offer or game it is. It is hidden across a block with any of them."""


REGISTERED: dict[str, Callable[[], list[Item]]] = {}


def register(name: str, read_items: Callable[[], list[Item]]) -> None:
    """Adds a list that `lobby/<name>.html` frames, with `lobby/<name>_row.html` for each item.

    `read_items` runs every second while anyone is in the lobby, so it must read few rows.
    """
    REGISTERED[name] = read_items
