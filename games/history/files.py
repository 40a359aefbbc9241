"""Responses that hand out a tree as a record or a picture."""

import re
from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from games.history import pictures
from games.history.position_links import BadPositionLink, resolve_position_link
from games.history.search import Cursor, Search
from games.history.trees import trees_of
from kropki.diagram import Diagram
from kropki.sgf.writer import write
from kropki.tree import Tree
from runtime.errors import as_text

SGF_CONTENT_TYPE = "application/x-go-sgf; charset=utf-8"
_EXPORT_BATCH_SIZE = 20


def file_response(request: HttpRequest, tree: Tree, title: str, kind: str) -> HttpResponse:
    """Serves a tree as "sgf", or the position that the URL names as "svg" or "png"."""
    headers = _filename_headers(title, kind)
    if kind == "sgf":
        return HttpResponse(_encode_sgf(tree), SGF_CONTENT_TYPE, headers=headers)
    try:
        index = resolve_position_link(tree, request.GET.dict())
    except BadPositionLink as error:
        return as_text(error)
    diagram = Diagram.of(tree.position_at(index), tree.steps[index].turn, tree.steps[index].marks)
    if kind == "svg":
        return HttpResponse(pictures.svg(diagram, title), "image/svg+xml", headers=headers)
    return HttpResponse(pictures.png(diagram), "image/png", headers=headers)


def export_response(search: Search) -> StreamingHttpResponse:
    """Streams every game that a search finds, as one SGF file."""

    # Asynchronous, because under ASGI Django would first read an ordinary iterator to its end.
    async def batches() -> AsyncIterator[bytes]:
        records, cursor = await sync_to_async(records_after)(search, None)
        yield records
        while cursor:
            records, cursor = await sync_to_async(records_after)(search, cursor)
            yield records

    return StreamingHttpResponse(
        batches(), SGF_CONTENT_TYPE, headers=_filename_headers("kropki games", "sgf")
    )


def records_after(search: Search, after: Cursor | None) -> tuple[bytes, Cursor | None]:
    """Returns one batch of a search's games as SGF, and the cursor of the next batch."""
    page = search.page(after, _EXPORT_BATCH_SIZE)
    return b"".join(map(_encode_sgf, trees_of(page.games))), page.next


def _encode_sgf(tree: Tree) -> bytes:
    return f"{write(tree)}\n".encode(errors="replace")


def _filename_headers(title: str, kind: str) -> dict[str, str | None]:
    name = "-".join(re.findall(r"\w+", title))[:80] or "kropki"
    return {"Content-Disposition": content_disposition_header(kind == "sgf", f"{name}.{kind}")}
