import re
import zlib
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import cast

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

_TEXT = re.compile(r"text/|.*(json|javascript|xml|sgf)")
_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS


class Compression(GZipMiddleware):
    """Compresses text only, and a stream as one whole.

    Django compresses each chunk of an asynchronous stream apart, and some clients stop reading
    after the first.
    """

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if not _TEXT.match(response.get("Content-Type", "")):
            return response
        if not isinstance(response, StreamingHttpResponse) or not response.is_async:
            return super().process_response(request, response)
        patch_vary_headers(response, ["Accept-Encoding"])
        is_whole = request.method == "GET" and response.status_code == HTTPStatus.OK
        if is_whole and "gzip" in request.headers.get("Accept-Encoding", ""):
            chunks = cast(AsyncIterator[bytes], response.streaming_content)
            response.streaming_content = _compressed(chunks)
            response["Content-Encoding"] = "gzip"
            del response["Content-Length"], response["ETag"]
        return response


async def _compressed(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    compressor = zlib.compressobj(wbits=_WITH_GZIP_HEADER)
    async for chunk in chunks:
        yield compressor.compress(chunk)
    yield compressor.flush()
