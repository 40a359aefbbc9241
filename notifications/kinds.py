"""The kinds of notification. An app registers its own as it is imported."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django_stubs_ext import StrOrPromise

if TYPE_CHECKING:
    from notifications.models import Notification


@dataclass(frozen=True)
class Kind:
    name: str
    """It is stored, so it never changes."""
    label: StrOrPromise
    describe: Callable[[Notification], str]
    """Gives one sentence in the active language and time zone."""
    is_urgent: bool = False
    """It is mailed at once, and not in the daily digest."""
    is_mailed_by_default: bool = False
    ignores_blocks: bool = False
    """For what the reader must know even of a blocked player, such as that a clock is running."""


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.name] = kind
    return kind
