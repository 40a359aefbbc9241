"""Django's ASGI handler, with a bound on the pages in hand and none of their work on the loop.

Django's own starts a thread for every request at once, crosses to it twice for each middleware,
and compresses on the event loop. Here a request queues first, and then crosses once.
"""

import asyncio
from collections.abc import Iterator
from functools import cache, partial
from io import SEEK_END
from typing import Any, cast

from corsheaders.middleware import CorsMiddleware
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.cache import add_never_cache_headers

from accounts.rate_limits import client_ip
from games.views import table
from runtime.bulkhead import Bulkhead, Overloaded
from runtime.errors import as_json, is_for_api
from runtime.pacer import Pacer
from runtime.page_slots import Ticket
from runtime.posts import MAX_BODY_BYTES

# A classroom of 40 shares an address, and a browser opens six connections.
PAGES = Bulkhead("pages", slots=4, max_per_client=250, max_requests=1000)
# A player's clock may be running, so their table waits behind no other page. A tournament's hall
# may share an address.
TABLES = Bulkhead("tables", slots=2, max_per_client=500, max_requests=2000)
# A large body waits on disk, since a view holds several copies of it in memory.
UPLOADS = Bulkhead("uploads", slots=3)
PROBES = Bulkhead("probes", slots=4, max_requests=1000)
_PROBE_PATHS = ("/healthz", "/metrics")


class PageHandler(ASGIHandler):
    def __init__(self, pacer: Pacer) -> None:
        self.load_middleware(is_async=False)
        self._pacer = pacer

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        # A view is never cut off half-way, so that a form's repeat finds the first one's answer.
        await asyncio.shield(self._respond(scope, body, receive, send))

    async def _respond(self, scope: Any, body: Any, receive: Any, send: Any) -> None:
        # After the body, the only message that can come is the disconnection.
        hang_up = asyncio.ensure_future(receive())
        try:
            size = body.seek(0, SEEK_END)
            is_large = size > MAX_BODY_BYTES
            if is_large:
                body.rollover()
            body.seek(0)
            request, bad_request = self.create_request(scope, body)
            if request is None:
                await self.send_response(bad_request, send)  # type: ignore[arg-type]
                return
            # A chunked body comes with no length.
            request.META["CONTENT_LENGTH"] = str(size)
            try:
                if response := await self._own_table(request, hang_up):
                    await self.send_response(response, send)
                    return
                with self._ticket_for(request) as ticket:
                    if is_large:
                        ticket.callback(await ticket.acquire(UPLOADS))
                    await self._serve(request, ticket, hang_up, send)
            except Overloaded as refusal:
                await self.send_response(_overloaded_response(request, refusal), send)
        finally:
            hang_up.cancel()
            body.close()

    async def _own_table(
        self, request: HttpRequest, hang_up: asyncio.Future[Any]
    ) -> HttpResponseBase | None:
        """None for anyone but a player of that live game, who then queues as for any other page."""
        if not (game_id := table.game_asked_for(request)):
            return None

        def respond() -> HttpResponseBase | None:
            is_player = not hang_up.done() and table.is_playing(request, game_id)
            return self._response_to(request, hang_up) if is_player else None

        with Ticket(client_ip(request), TABLES, self._pacer) as ticket:
            return await ticket.run(respond)

    def _ticket_for(self, request: HttpRequest) -> Ticket:
        if request.path in _PROBE_PATHS:
            return Ticket(client_ip(request), PROBES, pacer=None)
        return Ticket(client_ip(request), PAGES, self._pacer)

    async def _serve(
        self, request: HttpRequest, ticket: Ticket, hang_up: asyncio.Future[Any], send: Any
    ) -> None:
        response = await ticket.run(partial(self._response_to, request, hang_up))
        if response is None:
            return
        if not isinstance(response, StreamingHttpResponse):
            await self.send_response(response, send)
            return

        async def parts(source: Iterator[bytes]) -> Any:
            # Each part takes a slot anew, so a slow reader holds none.
            while not hang_up.done():
                if (part := await ticket.run(partial(next, source, None))) is None:
                    return
                yield part

        if not response.is_async:
            response.streaming_content = parts(iter(response))
        try:
            await self.send_response(response, send)
        finally:
            await ticket.run(response.close)

    def _response_to(
        self, request: HttpRequest, hang_up: asyncio.Future[Any]
    ) -> HttpResponseBase | None:
        """None if the client left while it queued."""
        if hang_up.done():
            return None
        signals.request_started.send(type(self), scope=request.scope)  # type: ignore[attr-defined]
        response = self.get_response(request)
        if not response.streaming:
            response.close()
        return response


def _overloaded_response(request: HttpRequest, refusal: Overloaded) -> HttpResponse:
    """Made on the event loop, so it must be cheap and need no database."""
    language = translation.get_language_from_request(request)
    if "text/html" in request.headers.get("Accept", "") and not is_for_api(request):
        headers = {"Retry-After": refusal.retry_after_seconds}
        response = HttpResponse(_overloaded_page(language), status=refusal.status, headers=headers)
    else:
        with translation.override(language):
            response = as_json(refusal)
    add_never_cache_headers(response)
    response["X-Frame-Options"] = "DENY"
    # It also answers the API's preflight, without which a browser would hide the refusal.
    return cast(HttpResponse, CorsMiddleware(lambda _: response)(request))


@cache
def _overloaded_page(language: str) -> str:
    with translation.override(language):
        return render_to_string("overloaded.html", {"refusal": Overloaded()})
