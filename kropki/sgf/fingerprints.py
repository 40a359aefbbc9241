"""What tells that a game has been imported before, however its file was encoded or spaced."""

import re
from collections.abc import Iterator
from hashlib import sha256

from kropki.position import Stop
from kropki.sgf.encoding import USUAL_ENCODINGS
from kropki.tree import Tree

# Lower-case letters in a name mean nothing, and UTF-16 puts a zero beside each letter.
_ARROW_PROPERTY = re.compile(rb"A[a-z\0]*+R[a-z\s\0]*+\[")


def fingerprint(written: str) -> str:
    """Takes a game as `write` gives it."""
    return sha256(written.encode(errors="replace")).hexdigest()


def fingerprints_in_other_encodings(written: str, encoding: str) -> dict[str, str]:
    """Maps the fingerprints that a game's bytes get in the other usual encodings to those."""
    data = written.encode(encoding, "replace")
    readings = {data.decode(other, "replace"): other for other in USUAL_ENCODINGS}
    return {fingerprint(text): other for text, other in readings.items() if text != written}


def may_have_arrows(data: bytes) -> bool:
    """Whether a record's bytes name the property AR, if only in a comment."""
    return bool(_ARROW_PROPERTY.search(data))


def extends(tree: Tree, earlier: Tree) -> bool:
    """Whether a tree is an earlier one, with at most marks and facts added."""
    return (
        tree.options == earlier.options
        and tree.facts.items() >= earlier.facts.items()
        and list(_contents(tree)) == list(_contents(earlier))
    )


def _contents(tree: Tree) -> Iterator[object]:
    """The play and its comments, alike whether a STOP is one step or the server's moves."""
    yield [sorted(dots) for dots in tree.set_up]
    for step, children in zip(tree.steps, tree.children(), strict=True):
        if isinstance(step.turn, Stop):
            yield from ((step.turn.colour.opponent, dot, None) for dot in step.turn.dots)
        elif step.turn:
            yield step.turn.colour, step.turn.dot, step.left
        yield from filter(None, (step.set_up, step.comment))
        if len(children) != 1:
            yield len(children)
