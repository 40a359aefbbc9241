"""Parses the addresses of the database, Redis and the mail server.

Each parser raises `ValueError`, whose text may hold a password and must not be shown.
"""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from environ import Env

_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
# An address whose last @ is in an option's value, as in host/name?user=ola@example.org.
_AT_SIGN_IN_OPTIONS = re.compile(
    r"""
    (?P<credentials> [^/?\#]* @ )?
    ( \[ [\w:.]+ \] | [\w.%-]* ) (:\d+)?  # the host and the port
    ( / [^@?\#]* )? \? \w+ = .* @ .*
    """,
    re.VERBOSE,
)


def parse_database_url(url: str) -> dict[str, Any]:
    """An entry for Django's DATABASES."""
    if _scheme(url, "postgres", "postgresql", "sqlite") == "sqlite":
        return _parse_sqlite_url(url)
    # A name must follow the host. With none after it, the last @ is in the name or an option.
    if "/" in url.rpartition("@")[2]:
        url = _quote_credentials(url)
    return dict(Env.db_url_config(url))


def parse_redis_url(url: str) -> str:
    """The address in a form that redis-py reads correctly."""
    _scheme(url, "redis", "rediss")
    url = _quote_credentials(url)
    if urlsplit(url).port == 0:
        raise ValueError(url)
    return url


def parse_email_url(url: str) -> dict[str, Any]:
    """Django's EMAIL_* settings, by name."""
    default_port = _SMTP_PORTS[_scheme(url, *_SMTP_PORTS)]
    config: dict[str, Any] = Env.email_url_config(_quote_credentials(url))
    if not config["EMAIL_HOST"]:
        raise ValueError(url)
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or default_port}


def _parse_sqlite_url(url: str) -> dict[str, Any]:
    # The library takes sqlite://kropki.db for a host with no file, and so for a database in memory.
    if not urlsplit(url).path.strip("/") or ":memory:" in url:
        raise ValueError(url)
    return dict(Env.db_url_config(url))


def _scheme(url: str, *allowed: str) -> str:
    scheme = url.partition(":")[0].strip().lower()
    if scheme not in allowed:
        raise ValueError(url)
    return scheme


def _quote_credentials(url: str) -> str:
    """Percent-encodes signs such as / # ? in a password, which would otherwise end the host."""
    scheme, separator, rest = url.partition("://")
    if match := _AT_SIGN_IN_OPTIONS.fullmatch(rest):
        end = len(match["credentials"] or "")
    else:
        end = rest.rfind("@") + 1
    if not end:
        return url
    return f"{scheme}{separator}{quote(rest[: end - 1], safe=':%')}@{rest[end:]}"
