import re

from django_http_compression.middleware import HttpCompressionMiddleware


class CompressionMiddleware(HttpCompressionMiddleware):
    """Adds SGF to the types that django-http-compression compresses."""

    content_type_re = re.compile(
        f"^application/x-go-sgf|{HttpCompressionMiddleware.content_type_re.pattern}",
        HttpCompressionMiddleware.content_type_re.flags,
    )
