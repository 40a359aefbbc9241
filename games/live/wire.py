"""What the table's socket says of who is there."""

from typing import Literal

from typing_extensions import TypedDict


class AwaySince(TypedDict):
    blue: int | None
    red: int | None


class SeatedNicks(TypedDict):
    blue: str | None
    red: str | None


class Presence(TypedDict):
    type: Literal["presence"]
    blue: bool
    red: bool
    watching: int
    watchers: list[str]
    away_since: AwaySince
    nicks: SeatedNicks
    bots: list[str]
    is_gone_over: bool
