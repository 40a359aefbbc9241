"""Replays a draft here, or in a child process if it is slow enough to hold up live games."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from kropki import IllegalMove
from kropki.position import Position
from kropki.sentences import Sentence, gettext_noop
from kropki.tree import Tree
from runtime import process_pool
from studies.drafts import Draft

T = TypeVar("T")

SECONDS_HERE = 0.1
SECONDS_IN_A_CHILD = 30

_replayers = process_pool.ProcessPool(1)


class NotReplayed(Exception):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self.sentence = sentence


def replayed(draft: Draft) -> tuple[Tree, Position]:
    """Raises `NotReplayed` or `ValueError`."""
    return run_replay(draft.replayed)


def run_replay(replay: Callable[[float], T]) -> T:
    """`replay` can be pickled, and raises `TimeoutError` after the seconds that it is given."""
    try:
        return replay(SECONDS_HERE)
    except TimeoutError:
        job = _replayers.run(partial(_outcome, replay), seconds=SECONDS_IN_A_CHILD)
    try:
        outcome = job.result(SECONDS_IN_A_CHILD)
    except (process_pool.ProcessFailed, TimeoutError):
        job.cancel()
        why = gettext_noop("This study could not be checked in %(seconds)d s. Try a smaller one.")
        raise NotReplayed(Sentence(why, seconds=SECONDS_IN_A_CHILD)) from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _outcome(replay: Callable[[float], T]) -> T | Exception:
    try:
        return replay(math.inf)
    except IllegalMove as error:
        return NotReplayed(error.sentence)
    except ValueError as error:
        return ValueError(str(error))
