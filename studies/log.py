"""A study's changes are made one at a time, and numbered for the pages that have it open."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, Sum
from django.db.models.functions import Length
from django.http import Http404

from realtime.rooms import changed, room_key
from runtime import timestamps
from runtime.id_lists import among
from studies.access import ROOM_KIND
from studies.models import Edit, Study
from studies.rows import encoded

KEPT_EDITS = 2000
"""A resend that comes later than this is judged afresh."""
MAX_EDITS_BEHIND, _MAX_BYTES_BEHIND = 500, 1_000_000
"""A page that has missed more loads its chapter again."""
_MAX_KEPT_BYTES = 4_000_000
"""Of changes, besides the latest. Otherwise the log could be far larger than its study may be."""
_PRUNE_EVERY, _PRUNE_AFTER_BYTES = 100, 10_000
_FORGOTTEN = {"is_forgotten": True}


def room_of(study_id: str) -> str:
    return room_key(ROOM_KIND, study_id)


@contextmanager
def locked(study_id: str) -> Iterator[Study]:
    """A transaction with the study's row locked. Its room is told once that is committed."""
    with transaction.atomic():
        rows = Study.objects.select_for_update(no_key=True).without_long_columns()
        if (study := rows.filter(pk=study_id).first()) is None:
            raise Http404
        yield study
        changed(room_of(study_id))


def append(study: Study, change: Mapping[str, Any], command: str | None, **columns: object) -> int:
    """Numbers a change of a locked study, and sets these columns of its row. Returns the number."""
    study.seq += 1
    Study.objects.filter(pk=study.pk).update(seq=study.seq, **columns)
    Edit.objects.create(study=study, seq=study.seq, command=command, change=change)
    if study.seq % _PRUNE_EVERY == 0 or len(encoded(change)) > _PRUNE_AFTER_BYTES:
        _prune(study)
    return study.seq


def forget(study: Study, up_to: int) -> None:
    """Drops what a locked study's edits changed, and keeps their ids, by which resends are known.

    Call it before more people can open the study, who could otherwise read what was removed.
    """
    study.edits.filter(seq__lte=up_to).exclude(change=_FORGOTTEN).update(change=_FORGOTTEN)


def is_forgotten(edit: Mapping[str, Any]) -> bool:
    return "is_forgotten" in edit


def erase_chapter(study: Study, chapter_id: str) -> None:
    """Leaves only the numbers of a deleted chapter's edits, which no open page needs."""
    edits = study.edits.values_list("pk", "change")
    own = [pk for pk, change in edits if change.get("chapter") == chapter_id]
    study.edits.filter(pk__in=among(own)).update(change={})


def revise(study: Study, **columns: object) -> None:
    """Records that something other than a tree has changed, and sets these columns."""
    Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1, **columns)


def touched() -> dict[str, object]:
    """In whole milliseconds, as the library's cursor has them."""
    return {"saved_at": timestamps.to_datetime(timestamps.now_ms())}


def seq_of(study_id: str, command: str) -> int | None:
    """The number of an operation that has been applied."""
    applied = Edit.objects.filter(study=study_id, command=command).values_list("seq", flat=True)
    return next(iter(applied), None)


def load(study_id: str, after: int, up_to: int) -> list[Mapping[str, Any]]:
    edits = Edit.objects.filter(study=study_id, seq__gt=after, seq__lte=up_to).order_by("seq")
    return [{"seq": each.seq, "id": each.command, **each.change} for each in edits]


def can_catch_up(study: Study, after: int) -> bool:
    if not 0 <= study.seq - after <= MAX_EDITS_BEHIND:
        return False
    missed = study.edits.filter(seq__gt=after).aggregate(size=Sum(Length("change")))
    return (missed["size"] or 0) <= _MAX_BYTES_BEHIND


def _prune(study: Study) -> None:
    study.edits.filter(seq__lte=study.seq - KEPT_EDITS).delete()
    earlier, kept = study.edits.filter(seq__lt=study.seq).order_by("-seq"), 0
    for seq, size in earlier.values_list("seq", Length("change")):
        if (kept := kept + size) > _MAX_KEPT_BYTES:
            forget(study, seq)
            return
