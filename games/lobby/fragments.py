"""Pieces of markup that many readers share, rendered once for each language."""

from collections.abc import Hashable
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString


@lru_cache(maxsize=8192)
def fragment(name: str, language: str, **context: Hashable) -> SafeString:
    """Renders `lobby/<name>.html`. `language` must be the active one.

    The arguments are the cache's key, so whatever can change what is shown must be among them.
    """
    return render_to_string(f"lobby/{name}.html", context)
