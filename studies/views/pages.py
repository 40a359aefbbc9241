"""The pages with a board: an empty one, which stays in the browser, and a study's chapter."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user_id
from accounts.models import Club
from games.history.boards import board_context
from games.labels import recorded_outcome
from runtime.errors import Refusal, as_page
from studies import lookup, nodes
from studies.forms import EmptyBoardForm
from studies.models import Chapter, Study, Visibility
from studies.overview import Overview
from studies.rows import Row
from studies.views.lists import index_page
from studies.wire import ChapterData

_MAX_READS = 3


@require_safe
def empty_board(request: HttpRequest) -> HttpResponse:
    form = EmptyBoardForm(request.GET)
    if not form.is_valid():
        return index_page(request, form)
    context = board_context(request, form.tree, form.query) | {"title": _("Study board")}
    return render(request, "studies/board.html", context)


@require_safe
@never_cache
def study(request: HttpRequest, study_id: str) -> HttpResponse:
    user_id = authenticated_user_id(request)
    found = lookup.study_for(study_id, user_id)
    overview = Overview(found)
    try:
        chapter = lookup.chapter_for(request, overview.access, user_id)
    except Http404:
        messages.info(request, _("The chapter has been deleted."))
        return redirect(found)
    except Refusal as refusal:
        return as_page(request, refusal)
    rows = _rows_at_seq(found, chapter)
    tree = nodes.tree_of(chapter, rows)
    # A node's key is derived from its move, so it would tell a player what is being analysed.
    is_shown_closed = found.shown_chapter in overview.closed_chapters.get(user_id, ())
    data: ChapterData = {
        "study": found.pk,
        "chapter": chapter.pk,
        "user": user_id,
        "seq": found.seq,
        "overview": overview.for_user(user_id),
        "keys": [row.key for row in rows],
        "played": [row.key for row in rows if row.is_played],
        "right": [row.key for row in rows if "is_right" in row.notes],
        "shown": {
            "chapter": found.shown_chapter,
            "node": "" if is_shown_closed else found.shown_node,
        },
    }
    is_owner = user_id is not None and user_id == found.owner_id
    is_teacher = bool(found.classroom_id) and overview.access.is_editor(user_id)
    memberships = found.members.filter(user=user_id or 0)
    context = board_context(request, tree, f"chapter={chapter.pk}", chapter.numbered_line) | {
        "study": found,
        "chapter": chapter,
        "title": found.title,
        "chapter_data": data,
        "result": recorded_outcome(tree.facts.get("RE", "")),
        "version": f"{found.saved_at} {found.revision}",
        "is_owner": is_owner,
        "is_manager": is_owner or is_teacher,
        "is_member": not found.classroom_id and memberships.exists(),
        "its_club": Club.objects.open().filter(pk=found.club_id).first() if found.club_id else None,
        "chat_classroom": found.classroom_id,
        "is_private": found.visibility == Visibility.PRIVATE,
    }
    return render(request, "studies/study.html", context)


def _rows_at_seq(study: Study, chapter: Chapter) -> list[Row]:
    """Reads the rows with no lock, and moves the study's `seq` on to the edit that they are of.

    If they keep changing, they are newer than it, and the page gets a few edits twice.
    """
    state = Chapter.objects.filter(pk=chapter.pk).values_list(
        "revision", "study__seq", "study__shown_chapter", "study__shown_node"
    )
    for _try in range(_MAX_READS):
        if (columns := state.first()) is None:
            raise Http404
        revision, study.seq, study.shown_chapter, study.shown_node = columns
        rows = nodes.all_of(chapter)
        if state.filter(revision=revision).exists():
            break
    return rows
