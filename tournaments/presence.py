"""Who is at the tournaments' pages, as the leader sees it."""

from collections.abc import Mapping, Set

Presence = Mapping[str, Set[int]]
"""The ids of the users who are in each room."""

BOTS = "bots"
"""In a `Presence`, the bots that are online. They are at every arena that they have joined."""
