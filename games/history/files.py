"""Responses that hand out a tree as a record or a picture."""

from django.http import HttpRequest, HttpResponse

from games.history import picture_pool, pictures
from kropki.diagram import Diagram
from kropki.position_links import BadPositionLink, pinned, resolve_position_link
from kropki.sgf.writer import encode_sgf
from kropki.tree import Tree
from runtime.bulkhead import Overloaded
from runtime.downloads import SGF_CONTENT_TYPE, filename_headers
from runtime.errors import Refusal, as_text


def file_response(
    request: HttpRequest, tree: Tree, title: str, kind: str, numbered_line: str = ""
) -> HttpResponse:
    """Serves a tree as "sgf", or the position that the URL names as "svg" or "png"."""
    headers = filename_headers(title, kind)
    if kind == "sgf":
        return HttpResponse(encode_sgf(tree), SGF_CONTENT_TYPE, headers=headers)
    try:
        index = resolve_position_link(tree, pinned(request.GET.dict(), numbered_line))
    except BadPositionLink as error:
        return as_text(Refusal.from_illegal_move(error))
    diagram = Diagram.of(tree.position_at(index), tree.steps[index].turn, tree.steps[index].marks)
    if kind == "svg":
        return HttpResponse(pictures.svg(diagram, title), "image/svg+xml", headers=headers)
    try:
        return HttpResponse(picture_pool.cached_png(diagram), "image/png", headers=headers)
    except Overloaded as refusal:
        return as_text(refusal)
