"""The pages with a board: an empty one, which stays in the browser, and a study's chapter."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user_id
from games.history.boards import board_context
from runtime.errors import Refusal, as_page
from studies import lookup, nodes
from studies.forms import EmptyBoardForm
from studies.models import Visibility
from studies.overview import Overview
from studies.views.lists import index_page
from studies.wire import ChapterData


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
    # Its `seq` is read before the nodes, and an edit that a page gets twice does no harm.
    found = lookup.study_for(study_id, user_id)
    overview = Overview(found)
    try:
        chapter = lookup.chapter_for(request, overview.access, user_id)
    except Http404:
        messages.info(request, _("The chapter has been deleted."))
        return redirect(found)
    except Refusal as refusal:
        return as_page(request, refusal)
    rows = nodes.all_of(chapter)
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
    context = board_context(request, tree, f"chapter={chapter.pk}", chapter.numbered_line) | {
        "study": found,
        "chapter": chapter,
        "title": found.title,
        "chapter_data": data,
        "version": f"{found.saved_at} {found.revision}",
        "is_owner": user_id is not None and user_id == found.owner_id,
        "is_member": user_id is not None and found.members.filter(user=user_id).exists(),
        "is_private": found.visibility == Visibility.PRIVATE,
    }
    return render(request, "studies/study.html", context)
