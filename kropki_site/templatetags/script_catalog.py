"""The address of the scripts' translations, which changes with them so that it can be cached."""

from functools import cache
from hashlib import blake2s

from django.http import HttpRequest, HttpResponse
from django.template import Library
from django.urls import reverse
from django.utils.translation import get_language
from django.views.i18n import JavaScriptCatalog

register = Library()


def render_catalog() -> HttpResponse:
    """In the active language. The admin's own strings would double its size."""
    return JavaScriptCatalog(packages=["kropki_site"]).get(HttpRequest())


@register.simple_tag
def script_catalog_url() -> str:
    return _url_in(get_language())


@cache
def _url_in(language: str) -> str:
    digest = blake2s(render_catalog().content, digest_size=5).hexdigest()
    return f"{reverse('script-catalog')}?language={language}&v={digest}"
