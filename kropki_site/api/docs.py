"""The API's docs as one page: three pages of the manual, and a reference from the schema."""

import json
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from kropki_site.api import reference
from kropki_site.api.root import api

_MANUAL_PAGES = ("api", "bots", "protocol")

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
# What may be wider than a phone scrolls by itself, and so must be reachable by keyboard.
_SCROLLING = {"<table>": '<table class="grid" tabindex="0">', "<pre>": '<pre tabindex="0">'}


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html", {"parts": _parts()})


@cache
def _parts() -> list[tuple[str, str, SafeString]]:
    """Each part's anchor, title and markup."""
    sources = {
        name: (settings.DOCS_DIR / f"{name}.md").read_text("utf-8") for name in _MANUAL_PAGES
    }
    # Through JSON, so that enums and status codes become plain text.
    sources["reference"] = reference.markdown(json.loads(json.dumps(api.get_openapi_schema())))
    return [
        (name, source.partition("\n")[0].removeprefix("# "), _html(name, source))
        for name, source in sources.items()
    ]


def _html(name: str, source: str) -> SafeString:
    tokens = _markdown.parse(source)
    for token, following in zip(tokens, [*tokens[1:], tokens[-1]], strict=True):
        if token.type == "heading_open":
            is_title = token.tag == "h1"
            token.attrs["id"] = name if is_title else f"{name}-{slugify(following.content)}"
        if token.type.startswith("heading_"):
            token.tag = f"h{int(token.tag[1]) + 1}"
        _relink(name, token.children or [])
    markup: str = _markdown.renderer.render(tokens, _markdown.options, {})
    for plain, scrolling in _SCROLLING.items():
        markup = markup.replace(plain, scrolling)
    return SafeString(markup)


def _relink(name: str, inline: list[Token]) -> None:
    """Points links between the parts at this page. Those to the rest of the manual become text."""
    is_hidden = False
    for token in inline:
        if token.type == "link_open":
            file, _, anchor = str(token.attrs["href"]).partition("#")
            target = file.removesuffix(".md") or name
            is_hidden = target not in (*_MANUAL_PAGES, "reference")
            token.attrs["href"] = f"#{target}-{anchor}" if anchor else f"#{target}"
        if token.type.startswith("link_"):
            token.hidden = is_hidden
