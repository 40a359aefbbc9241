"""Bounds the cost of looking for unannounced changes, by looking at some accounts at a time."""

from collections.abc import Mapping
from itertools import accumulate

MAX_ROWS_AT_ONCE = 1000


def next_in_rotation(rows_by_user: Mapping[int, int]) -> set[int]:
    """Takes accounts from the front, until they have enough rows between them."""
    # An account with no rows still has to be looked up.
    rows_before = accumulate((rows + 1 for rows in rows_by_user.values()), initial=0)
    pairs = zip(rows_by_user, rows_before, strict=False)
    return {user_id for user_id, rows in pairs if rows < MAX_ROWS_AT_ONCE}
