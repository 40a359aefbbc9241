"""Any number of games as SGF, a batch at a time."""

from collections.abc import Iterator
from functools import partial

import django
from django.db import connection
from django.http import StreamingHttpResponse

from games.history.search import Cursor, Search
from games.history.trees import trees_of
from kropki.sgf.writer import encode_sgf
from runtime import page_slots
from runtime.downloads import SGF_CONTENT_TYPE, filename_headers
from runtime.process_pool import ProcessPool

FIRST_BATCH_SIZE = 10
BATCH_SIZE = 25
_BATCH_TIMEOUT_SECONDS = 60

_pool = ProcessPool(1, django.setup, name="exports")

_Batch = tuple[bytes, Cursor | None]


def stream(search: Search) -> Iterator[bytes]:
    """The games that a search finds. Raises `Overloaded`.

    The first batch is read at once and in this process. So a refusal or an outage gets a status of
    its own, and a short export starts no child.
    """
    page_slots.reserve(_pool.bulkhead)
    return _batches(search, *_read_batch(search, None, FIRST_BATCH_SIZE))


def export_response(search: Search, title: str = "kropki games") -> StreamingHttpResponse:
    """Streams every game that a search finds, as one SGF file. Raises `Overloaded`."""
    headers = filename_headers(title, "sgf")
    return StreamingHttpResponse(stream(search), SGF_CONTENT_TYPE, headers=headers)


def _batches(search: Search, records: bytes, cursor: Cursor | None) -> Iterator[bytes]:
    yield records
    while cursor:
        if page_slots.is_serving():
            job = partial(_read_batch_in_child, search, cursor)
            records, cursor = _pool.call(job, seconds=_BATCH_TIMEOUT_SECONDS)
        else:
            records, cursor = _read_batch(search, cursor, BATCH_SIZE)
        yield records


def _read_batch_in_child(search: Search, after: Cursor) -> _Batch:
    try:
        return _read_batch(search, after, BATCH_SIZE)
    finally:
        connection.close()


def _read_batch(search: Search, after: Cursor | None, size: int) -> _Batch:
    page = search.page(after, size)
    return b"".join(map(encode_sgf, trees_of(page.games, search.zone))), page.next
