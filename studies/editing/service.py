"""Applies a page's operations in order, each in a transaction of its own."""

import re
from collections.abc import Sequence
from http import HTTPStatus

from django.utils import timezone

from accounts import rate_limits
from accounts.models import User
from realtime.refusals import SocketRefusal
from runtime import page_slots
from runtime.errors import Refusal, as_socket_message, refusal_for
from studies import chapters, log, nodes
from studies.access import Access
from studies.editing import operations
from studies.editing.operations import StudyOperation
from studies.editing.patches import patch_for
from studies.limits import MAX_STEPS
from studies.models import Chapter, Study
from studies.refusals import StudyRefusal
from studies.wire import Applied, OperationOutcome

_MAX_RACES = 8
_LETTER_OR_NUMBER = re.compile(r"[A-Za-z]?\d{0,4}")
_TRY_LATER = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def apply_all(study: Study, user: User, batch: Sequence[StudyOperation]) -> list[OperationOutcome]:
    """It stops at an operation that must wait, and raises that `Refusal` if it is the first."""
    outcomes: list[OperationOutcome] = []
    for operation in page_slots.with_rests(batch):
        try:
            rate_limits.hit("study_edits", str(user.pk))
            outcomes.append(_apply(study, user, operation))
        except Refusal as refusal:
            if refusal.status in _TRY_LATER:
                if outcomes:
                    break
                raise
            outcomes.append(as_socket_message(refusal, operation.id))
    return outcomes


def _apply(study: Study, user: User, operation: StudyOperation) -> Applied:
    if seq := log.seq_of(study.pk, operation.id):
        return _applied(operation, seq)
    if isinstance(operation, operations.Show | operations.SetExercise | operations.HandOver):
        with log.locked(study.pk) as locked:
            seq = log.seq_of(study.pk, operation.id) or _direct(Access(locked), user, operation)
        return _applied(operation, seq)
    for _ in range(_MAX_RACES):
        if applied := _edit_tree(study, user, operation):
            return applied
    raise SocketRefusal("unavailable")


def _edit_tree(study: Study, user: User, operation: operations.TreeOperation) -> Applied | None:
    """Judges with no lock held, since that may be slow. None if the chapter changed meanwhile."""
    chapter = _chapter_for(Access(study), user, operation)
    try:
        patch = patch_for(chapter, operation)
    except (Refusal, ValueError) as error:
        # A copy that another tab sent may have been applied just now.
        if seq := log.seq_of(study.pk, operation.id):
            return _applied(operation, seq)
        raise refusal_for(error) from None
    with log.locked(study.pk) as locked:
        if seq := log.seq_of(study.pk, operation.id):
            return _applied(operation, seq)
        if _chapter_for(Access(locked), user, operation).revision != chapter.revision:
            return None
        if not patch:
            # Numbered all the same, so that a resend cannot take effect later.
            return _applied(operation, log.append(locked, {}, operation.id), has_changed=False)
        if patch.added and chapter.node_count + len(patch.added) > MAX_STEPS:
            raise StudyRefusal("too-many-steps")
        chapters.check_room(locked, patch.growth)
        nodes.write(chapter, patch)
        change = {"chapter": chapter.pk, "patch": patch.as_json()}
        return _applied(operation, log.append(locked, change, operation.id, **log.touched()))


def _direct(
    access: Access,
    user: User,
    operation: operations.Show | operations.SetExercise | operations.HandOver,
) -> int:
    study = access.study
    if isinstance(operation, operations.HandOver):
        presenter = _next_presenter(access, user, operation.nick)
        log.revise(study, presenter=presenter, presenting_since=timezone.now())
        return log.append(study, {}, operation.id)
    if isinstance(operation, operations.Show) and access.presenter_id != user.pk:
        raise StudyRefusal("not-the-presenter")
    chapter = _editable_chapter(access, user, operation.chapter)
    if operation.node and not chapter.nodes.filter(key=operation.node).exists():
        raise StudyRefusal("position-gone")
    if isinstance(operation, operations.Show):
        change = {"chapter": chapter.pk, "shown": operation.node}
        columns = {"shown_chapter": chapter.pk, "shown_node": operation.node}
        return log.append(study, change, operation.id, **columns)
    access.check_editor(user)
    Chapter.objects.filter(pk=chapter.pk).update(exercise=operation.node or "")
    log.revise(study, **log.touched())
    return log.append(study, {}, operation.id)


def _next_presenter(access: Access, user: User, nick: str | None) -> User | None:
    """Someone who was handed the board may pass it on only to an editor."""
    if not (access.may_edit_trees(user.pk) or access.may_present(user.pk)):
        raise StudyRefusal("not-an-editor")
    if nick is None:
        return None
    chosen = User.objects.with_nick(nick).filter(is_banned=False).first()
    if not (chosen and Study.objects.accessible_to(chosen.pk).filter(pk=access.study.pk).exists()):
        raise StudyRefusal("cannot-present")
    if not access.may_present(chosen.pk):
        access.check_editor(user)
    return chosen


def _chapter_for(access: Access, user: User, operation: operations.TreeOperation) -> Chapter:
    """Someone who was only handed the board plays and marks, but cannot remove or rewrite."""
    if not isinstance(operation, operations.Add | operations.ChangeMarks):
        access.check_editor(user)
    elif user.is_pupil and not access.is_editor(user.pk) and _has_text(operation):
        raise StudyRefusal("no-writing")
    return _editable_chapter(access, user, operation.chapter)


def _has_text(operation: operations.Add | operations.ChangeMarks) -> bool:
    if isinstance(operation, operations.ChangeMarks):
        marks = operation.add
    elif any(step.comment for step in operation.steps):
        return True
    else:
        marks = [mark for step in operation.steps for mark in step.marks]
    return not all(_LETTER_OR_NUMBER.fullmatch(mark.label) for mark in marks)


def _editable_chapter(access: Access, user: User, chapter_id: str) -> Chapter:
    if not access.may_edit_trees(user.pk):
        raise StudyRefusal("not-an-editor")
    if (chapter := access.study.chapters.filter(pk=chapter_id).first()) is None:
        raise StudyRefusal("chapter-gone")
    access.check_chapter(chapter, user.pk)
    return chapter


def _applied(operation: StudyOperation, seq: int, *, has_changed: bool = True) -> Applied:
    return {"type": "applied", "id": operation.id, "seq": seq, "has_changed": has_changed}
