"""A board or a study as a record, a picture, a preview card or an embed."""

from itertools import takewhile

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.authentication import authenticated_user_id
from games.history.files import file_response
from games.sharing.card_picture import Card
from games.sharing.cards import card_view, tree_card
from games.sharing.embeds import embed_response, embed_view
from kropki.sentences import Sentence
from kropki.tree import Tree
from kropki.tree_json import step_json
from runtime.downloads import SGF_CONTENT_TYPE, filename_headers
from runtime.errors import InvalidInput, Refusal, as_text
from studies import exports, lookup
from studies.access import Access
from studies.forms import EmptyBoardForm
from studies.models import Chapter
from studies.refusals import StudyRefusal
from studies.rows import text_of


@require_safe
def empty_board(request: HttpRequest, kind: str) -> HttpResponse:
    try:
        return file_response(request, _empty_tree(request), _("Study board"), kind)
    except Refusal as refusal:
        return as_text(refusal)


@card_view
def empty_board_card(request: HttpRequest) -> Card:
    return tree_card(request, _empty_tree(request), _("Study board"))


@require_safe
def study(request: HttpRequest, study_id: str, kind: str) -> HttpResponseBase:
    user_id = authenticated_user_id(request)
    access = Access(found := lookup.study_for(study_id, user_id))
    if kind == "sgf" and "chapter" not in request.GET:
        if not (chapters := access.chapters_for(user_id)):
            return as_text(StudyRefusal("own-game"))
        headers = filename_headers(found.title, kind)
        if len(chapters) == 1:
            return HttpResponse(exports.records_of(chapters), SGF_CONTENT_TYPE, headers=headers)
        return StreamingHttpResponse(
            exports.records_of(chapters), SGF_CONTENT_TYPE, headers=headers
        )
    try:
        chapter = lookup.chapter_for(request, access, user_id)
    except Refusal as refusal:
        return as_text(refusal)
    if kind == "sgf":
        headers = filename_headers(chapter.title, kind)
        return HttpResponse(exports.record_of(chapter), SGF_CONTENT_TYPE, headers=headers)
    tree, numbered_line = _shown(request, chapter)
    return file_response(request, tree, found.title, kind, numbered_line)


@card_view
def card(request: HttpRequest, study_id: str) -> Card:
    found = lookup.study_for(study_id, None)
    tree, numbered_line = _shown(request, lookup.chapter_for(request, Access(found), None))
    return tree_card(request, tree, found.title, numbered_line)


@embed_view
def embed(request: HttpRequest, study_id: str) -> HttpResponse:
    access = Access(found := lookup.study_for(study_id, None))
    chapter = lookup.chapter_for(request, access, None)
    tree, numbered_line = _shown(request, chapter)
    listed = [
        (each.title, f"{request.path}?chapter={each.pk}", each == chapter)
        for each in access.chapters_for(None)
    ]
    return embed_response(
        request,
        tree,
        found.title,
        found.get_absolute_url(),
        chapters=listed if len(listed) > 1 else (),
        numbered_line=numbered_line,
    )


def _empty_tree(request: HttpRequest) -> Tree:
    if not (form := EmptyBoardForm(request.GET)).is_valid():
        raise InvalidInput(Sentence("%s", form.errors.as_text()))
    return form.tree


def _shown(request: HttpRequest, chapter: Chapter) -> tuple[Tree, str]:
    """A chapter's tree, and the line along which its links count.

    A link into a running game is cut where it leaves the game, since the dots of a variation would
    look like played ones. One into an exercise is cut where the answer begins.
    """
    tree = exports.shown_tree(chapter)
    if chapter.game_id or chapter.exercise:
        query = request.GET.copy()
        line = query.pop("line", [""])[-1].split(",")
        query.pop("marks", None)
        if query.get("move") == "0":
            pairs = zip(line, tree.steps[1:], strict=False)
            shared = takewhile(lambda pair: pair[0] == text_of(step_json(pair[1])), pairs)
            query["move"] = str(len(list(shared)))
        request.GET = query  # type: ignore[assignment]
    # That line may hold an exercise's answer.
    return tree, "" if chapter.exercise else chapter.numbered_line
