"""Works out what an operation would do to a chapter. Nothing here writes, or holds a lock."""

from collections.abc import Sequence
from functools import partial

from kropki.grid import grid_of
from kropki.marks import checked
from kropki.notation import read_points
from kropki.sgf.grammar import normalise_newlines
from kropki.tree_json import mark_from_json, mark_json
from studies import nodes
from studies.editing import operations, replays
from studies.limits import MAX_STEPS_AT_ONCE
from studies.models import Chapter
from studies.nodes import Patch
from studies.refusals import StudyRefusal
from studies.replaying import run_replay
from studies.rows import ROOT_KEY, Line, Row, text_of

_MAX_REPEATS = 100
"""Of a parent in one reordering. Each goes through all its children, who may be thousands."""


def patch_for(chapter: Chapter, operation: operations.TreeOperation) -> Patch:
    """It is empty if the chapter is so already. Raises `Refusal`, `IllegalMove` or `ValueError`."""
    match operation:
        case operations.Add():
            return _add(chapter, operation)
        case operations.Remove():
            return _remove(chapter, operation)
        case operations.Correct():
            return _correct(chapter, operation)
        case operations.Reorder():
            return _reorder(chapter, operation)
        case operations.SetComment():
            return _comment(_row(chapter, operation.node), operation)
        case operations.ChangeMarks():
            return _marks(chapter, _row(chapter, operation.node), operation)
        case operations.Accept():
            return _annotated(_row(chapter, operation.node), is_right=operation.is_right)


def _add(chapter: Chapter, operation: operations.Add) -> Patch:
    """Two people who play the same move choose the same key, so it is added once."""
    judged = run_replay(partial(replays.added, _line_to(chapter, operation.node), operation.steps))
    stored = nodes.find(chapter, [row.key for row in judged.rows])
    for row in judged.rows:
        if (twin := stored.get(row.key)) and not _is_same_step(row, twin):
            raise StudyRefusal("step-changed")
    new = [row for row in judged.rows if row.key not in stored]
    return Patch(added=new, checkpoints=judged.checkpoints)


def _remove(chapter: Chapter, operation: operations.Remove) -> Patch:
    branch = _changeable_branch(chapter, operation.node)
    annotated = sum(bool(row.notes) for row in branch)
    if (most := operation.extent) and (len(branch) > most.steps or annotated > most.annotated):
        raise StudyRefusal("built-upon")
    return Patch(removed=branch)


def _correct(chapter: Chapter, operation: operations.Correct) -> Patch:
    if not (branch := _changeable_branch(chapter, operation.node)):
        raise StudyRefusal("position-gone")
    if len(branch) - 1 > MAX_STEPS_AT_ONCE:
        raise StudyRefusal("too-far-back")
    line = _line_to(chapter, branch[0].parent)
    judged = run_replay(partial(replays.corrected, line, operation.step, branch, operation.later))
    if not _is_step(branch[0], [operation.was, text_of(judged.rows[0].step)]):
        raise StudyRefusal("step-changed")
    pairs = zip(branch, judged.rows, strict=True)
    # A corrected move is no longer what was played, and nor is any position after it.
    replaced = [(old, row) for old, new in pairs if (row := new._replace(is_played=False)) != old]
    return Patch(replaced=replaced, checkpoints=judged.checkpoints)


def _reorder(chapter: Chapter, operation: operations.Reorder) -> Patch:
    found = nodes.find(chapter, [place.node for place in operation.places])
    if len(found) < len({place.node for place in operation.places}) or ROOT_KEY in found:
        raise StudyRefusal("position-gone")
    families = nodes.children(chapter, {row.parent for row in found.values()})
    if len(operation.places) - len(families) > _MAX_REPEATS:
        raise ValueError("too many places are among the same variations")
    if chapter.game_id and any(row.is_played for each in families.values() for row in each):
        raise StudyRefusal("played-move")
    before = {parent: [row.key for row in family] for parent, family in families.items()}
    orders = {parent: list(keys) for parent, keys in before.items()}
    for place in operation.places:
        keys = orders.get(found[place.node].parent, [])
        if place.node in keys:
            keys.remove(place.node)
            keys.insert(place.index, place.node)
    return Patch(orders={key: order for key, order in orders.items() if order != before[key]})


def _comment(row: Row, operation: operations.SetComment) -> Patch:
    text = normalise_newlines(operation.text)
    if row.notes.get("comment", "") not in (operation.was, text):
        raise StudyRefusal("comment-changed")
    return _annotated(row, comment=text)


def _marks(chapter: Chapter, row: Row, operation: operations.ChangeMarks) -> Patch:
    grid = grid_of(chapter.heading["width"], chapter.heading["height"])
    # Normalised, since a page may name a label as it was typed.
    unwanted = {mark for each in operation.remove for mark in checked([each.mark()], grid)}
    kept = (
        mark for mark in map(mark_from_json, row.notes.get("marks", ())) if mark not in unwanted
    )
    marks = checked([*kept, *(each.mark() for each in operation.add)], grid)
    return _annotated(row, marks=[*map(mark_json, marks)])


def _annotated(row: Row, **changes: object) -> Patch:
    notes = {name: value for name, value in (row.notes | changes).items() if value}
    return Patch() if notes == row.notes else Patch(replaced=[(row, row._replace(notes=notes))])


def _is_same_step(one: Row, other: Row) -> bool:
    return one.parent == other.parent and text_of(one.step) == text_of(other.step)


def _is_step(row: Row, texts: Sequence[str]) -> bool:
    """Realms and order aside, since a page with no connection could not know them."""

    def outline(text: str) -> object:
        if not text.startswith("S"):
            return text.partition(".")[0]
        return [sorted(read_points(part)) for part in text[1:].split(".")[:3]]

    return outline(text_of(row.step)) in map(outline, texts)


def _row(chapter: Chapter, key: str) -> Row:
    if (row := nodes.find(chapter, [key]).get(key)) is None:
        raise StudyRefusal("position-gone")
    return row


def _line_to(chapter: Chapter, key: str) -> Line:
    if (line := nodes.line_to(chapter, key)) is None:
        raise StudyRefusal("position-gone")
    return line


def _changeable_branch(chapter: Chapter, key: str) -> list[Row]:
    if key == ROOT_KEY:
        raise StudyRefusal("first-position")
    branch = nodes.branch(chapter, key)
    if chapter.game_id and branch and branch[0].is_played:
        raise StudyRefusal("played-move")
    return branch
