"""Responses that hand out a tree as a record or a picture."""

import re
from collections.abc import AsyncIterator
from http import HTTPStatus

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from games.history import pictures
from games.history.places import BadPlace, find_place
from games.history.search import Cursor, Search
from games.history.trees import trees_of
from kropki.diagram import Diagram
from kropki.sgf.writer import write
from kropki.tree import Tree

SGF = "application/x-go-sgf; charset=utf-8"
_GAMES_A_BATCH = 20


def file_of(request: HttpRequest, tree: Tree, title: str, kind: str) -> HttpResponse:
    """`kind` is sgf for the whole tree, or svg or png for the position that the address names."""
    headers = _naming(title, kind)
    if kind == "sgf":
        return HttpResponse(_record(tree), SGF, headers=headers)
    try:
        index = find_place(tree, request.GET.dict())
    except BadPlace as error:
        return refusal(str(error), HTTPStatus.BAD_REQUEST)
    diagram = Diagram.of(tree.position_at(index), tree.steps[index].turn, tree.steps[index].marks)
    if kind == "svg":
        return HttpResponse(pictures.svg(diagram, title), "image/svg+xml", headers=headers)
    return HttpResponse(pictures.png(diagram), "image/png", headers=headers)


def collection_of(search: Search) -> StreamingHttpResponse:
    # Asynchronous, because under ASGI Django would first read an ordinary iterator to its end.
    async def batches() -> AsyncIterator[bytes]:
        records, cursor = await sync_to_async(records_after)(search, None)
        yield records
        while cursor:
            records, cursor = await sync_to_async(records_after)(search, cursor)
            yield records

    return StreamingHttpResponse(batches(), SGF, headers=_naming("kropki games", "sgf"))


def refusal(why: str, status: int) -> HttpResponse:
    return HttpResponse(f"{why}\n", "text/plain; charset=utf-8", status)


def records_after(search: Search, after: Cursor | None) -> tuple[bytes, Cursor | None]:
    page = search.page(after, _GAMES_A_BATCH)
    return b"".join(map(_record, trees_of(page.games))), page.next


def _record(tree: Tree) -> bytes:
    return f"{write(tree)}\n".encode(errors="replace")


def _naming(title: str, kind: str) -> dict[str, str | None]:
    name = "-".join(re.findall(r"\w+", title))[:80] or "kropki"
    return {"Content-Disposition": content_disposition_header(kind == "sgf", f"{name}.{kind}")}
