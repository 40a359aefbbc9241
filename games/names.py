"""Players' names as a search compares them."""

from anyascii import anyascii


def search_key(name: str) -> str:
    """The name in plain lower-case letters, so that "lukasz" finds Łukasz."""
    return " ".join(anyascii(name).lower().split())
