"""The headers of a response that is a file."""

import re

from django.utils.http import content_disposition_header

SGF_CONTENT_TYPE = "application/x-go-sgf; charset=utf-8"


def filename_headers(title: str, kind: str) -> dict[str, str | None]:
    name = "-".join(re.findall(r"\w+", title))[:80] or "kropki"
    is_attachment = kind not in ("svg", "png", "gif")
    return {"Content-Disposition": content_disposition_header(is_attachment, f"{name}.{kind}")}
