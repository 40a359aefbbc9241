"""Responses that hand out a tree as a record, a picture or an animation."""

from django.http import HttpRequest, HttpResponse

from games import labels
from games.history import animations, picture_pool, pictures
from games.history.animations import Animation
from kropki import Colour
from kropki.colours import ByColour
from kropki.diagram import Diagram
from kropki.position_links import BadPositionLink, pinned, resolve_position_link
from kropki.sgf.writer import encode_sgf
from kropki.tree import Tree
from runtime.downloads import SGF_CONTENT_TYPE, filename_headers
from runtime.errors import Refusal, as_text


def file_response(
    request: HttpRequest, tree: Tree, title: str, kind: str, numbered_line: str = ""
) -> HttpResponse:
    """Serves a tree as "sgf", or the position that the URL names as "svg" or "png".

    A "gif" plays the moves that lead to that position.
    """
    headers = filename_headers(title, kind)
    if kind == "sgf":
        return HttpResponse(encode_sgf(tree), SGF_CONTENT_TYPE, headers=headers)
    try:
        index = linked_step(request, tree, numbered_line)
        if kind == "gif":
            animation = Animation.leading_to(tree, index, names_in(tree))
            gif = picture_pool.cached(animations.gif, animation, picture_pool.ANIMATIONS)
            return HttpResponse(gif, "image/gif", headers=headers)
        diagram = Diagram.at(tree, index)
        if kind == "svg":
            return HttpResponse(pictures.svg(diagram, title), "image/svg+xml", headers=headers)
        png = picture_pool.cached(pictures.png, diagram)
        return HttpResponse(png, "image/png", headers=headers)
    except Refusal as refusal:
        return as_text(refusal)


def linked_step(request: HttpRequest, tree: Tree, numbered_line: str = "") -> int:
    """Adds the URL's own steps and marks to the tree, and returns its step. Raises `Refusal`."""
    try:
        return resolve_position_link(tree, pinned(request.GET.dict(), numbered_line))
    except BadPositionLink as error:
        raise Refusal.from_illegal_move(error) from None


def names_in(tree: Tree) -> ByColour[str]:
    """The players' names, or else their colours."""
    given = ByColour(tree.facts.get("PB"), tree.facts.get("PW"))
    return ByColour(*(given.of(side) or str(labels.COLOURS[side]) for side in Colour))
