"""Replays a draft in this process, or in a child if it is slow enough to hold up live games."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from kropki import IllegalMove
from kropki.position import Position
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.grammar import MAX_NODES, MAX_VALUES
from kropki.tree import Tree
from kropki.tree_json import unpacked
from runtime import process_pool
from runtime.errors import BadFields, InvalidInput
from runtime.json_input import parse
from runtime.posts import MAX_BODY_BYTES
from studies.drafts import Draft, StudyHeading, StudyPayload
from studies.rows import Content

T = TypeVar("T")

INLINE_TIMEOUT_SECONDS = 0.1
CHILD_TIMEOUT_SECONDS = 30
# Enough for the most steps and marks that a study may have.
_MAX_STUDY_TOKENS = 30 * MAX_NODES + 7 * MAX_VALUES

# Compressed, so about a thousand moves.
_MAX_INLINE_TREE_BYTES = 12_000

_replay_pool = process_pool.ProcessPool(1, name="studies")


def replayed(draft: Draft) -> tuple[Tree, Position]:
    """Returns a draft's tree and last position. Raises `InvalidInput` or `ValueError`."""
    return run_replay(draft.replayed)


def read_study(body: bytes, write: Callable[[Tree], T]) -> tuple[StudyHeading, T]:
    """Reads a `StudyPayload`, and writes its tree out. Raises `InvalidInput` or `ValueError`.

    A large tree stays in the child process, where it takes many times the size of its body.
    """
    read = partial(_read_study, body, write)
    # Parsing cannot be interrupted, so a large body is not even tried here.
    return run_replay(read) if len(body) <= MAX_BODY_BYTES else _run_in_child(read)


def _read_study(body: bytes, write: Callable[[Tree], T], seconds: float) -> tuple[StudyHeading, T]:
    payload = parse(StudyPayload, body, _MAX_STUDY_TOKENS)
    heading = StudyHeading(**payload.model_dump(exclude={"tree"}))
    return heading, write(payload.tree.replayed(seconds)[0])


def content_of(tree: bytes) -> Content:
    """Turns a tree's stored form into a chapter's."""
    convert = partial(_content_of, tree)
    return convert(0) if len(tree) <= _MAX_INLINE_TREE_BYTES else _run_in_child(convert)


def _content_of(tree: bytes, seconds: float) -> Content:
    return Content.of(unpacked(tree))


def run_replay(replay: Callable[[float], T]) -> T:
    """Calls `replay` with a short time limit, and again in a child process if it times out.

    It must be picklable, and raise `TimeoutError` after the seconds that it is given.
    """
    with suppress(TimeoutError):
        return replay(INLINE_TIMEOUT_SECONDS)
    return _run_in_child(replay)


def _run_in_child(replay: Callable[[float], T]) -> T:
    try:
        outcome = _replay_pool.call(
            partial(_result_or_error, replay), seconds=CHILD_TIMEOUT_SECONDS
        )
    except process_pool.ProcessFailed:
        text = gettext_noop("This study could not be checked in %(seconds)d s. Try a smaller one.")
        raise InvalidInput(Sentence(text, seconds=CHILD_TIMEOUT_SECONDS)) from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _result_or_error(replay: Callable[[float], T]) -> T | Exception:
    try:
        return replay(math.inf)
    except (BadFields, IllegalMove) as error:
        return error
    except ValueError as error:
        # Not every kind can be pickled.
        return ValueError(str(error))
