"""Reads and checks the environment's variables, which docs/operators/settings.md lists."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from difflib import get_close_matches
from email.utils import parseaddr
from ipaddress import IPv6Address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django
import idna
from django.core.exceptions import ImproperlyConfigured
from environ import Env
from limits import parse_many as parse_rates
from platformdirs import user_data_path

from kropki_site import disk

_SQLITE = "django.db.backends.sqlite3"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
SECRET_KEY_FILE_NAME = "secret-key"
SETTINGS = (
    *("DATA_DIR", "ORIGINS", "SECRET_KEY", "EMAIL_FROM", "PUSH_HOSTS", "PROXIES", "HSTS_PRELOAD"),
    *("METRICS_TOKEN", "ROLE", "COMPUTER_PROCESSES", "DEBUG"),
)
"""The names that follow KROPKI_, besides those of the rates."""
# By `kropki bot`, and by the tests.
_READ_ELSEWHERE = ("TOKEN", "RECORDS", "CHROMIUM")
_MAX_NUMBER = 256


def text(variable: str, default: str = "") -> str:
    """An empty variable counts as unset, since Compose passes those on."""
    return os.environ.get(variable) or default


def refuse_unknown(rate_names: Iterable[str]) -> None:
    """A misspelt variable would otherwise leave its setting at the default, in silence."""
    known = [
        *(f"KROPKI_{name}" for name in (*SETTINGS, *_READ_ELSEWHERE)),
        *(f"KROPKI_RATE_{name.upper()}" for name in rate_names),
    ]
    for name in sorted(filter(text, os.environ)):
        if name.startswith("KROPKI_") and name not in known:
            alike = get_close_matches(name, known, n=1, cutoff=0.75)
            advice = f"Did you mean {alike[0]}?" if alike else "Unset it."
            raise ImproperlyConfigured(f"{name} is no setting of Kropki. {advice}")


def flag(variable: str) -> bool:
    with _reading(variable, "must be 1 for on, or 0 for off", "0") as value:
        _require(value in ("0", "1"))
        return value == "1"


def whole_number(variable: str, default: int, least: int = 0) -> int:
    hint = f"must be a whole number from {least} to {_MAX_NUMBER}"
    with _reading(variable, hint, str(default)) as value:
        _require(value.isdecimal() and least <= int(value) <= _MAX_NUMBER)
        return int(value)


def sender(default: str) -> str:
    hint = "must look like kropki@example.org, or Kropki <kropki@example.org>"
    with _reading("KROPKI_EMAIL_FROM", hint) as value:
        if value:
            _require(value.isprintable() and re.fullmatch(r"\S+@\S+", parseaddr(value)[1]))
        return value or default


def push_hosts(*default: str) -> list[str]:
    hint = "needs hosts like push.example, .push.example or push.example:8443"
    with _reading("KROPKI_PUSH_HOSTS", hint, ",".join(default)) as value:
        hosts = value.lower().replace(",", " ").split()
        _require(all(re.fullmatch(r"[a-z0-9.-]+(:[0-9]+)?", host) for host in hosts))
        return hosts


def origins() -> list[str]:
    """The addresses at which people reach the site, written as browsers write them."""
    with _reading("KROPKI_ORIGINS", "needs addresses like https://kropki.example") as value:
        return [_parse_origin(url) for url in value.replace(",", " ").split()]


def rates(**defaults: str) -> dict[str, str]:
    """Each rate limit by name, from KROPKI_RATE_<NAME> or else from its default."""
    chosen = {}
    for name, default in defaults.items():
        variable = f"KROPKI_RATE_{name.upper()}"
        with _reading(variable, f"must look like {default!r}", default) as rate:
            _require(len(parse_rates(rate)) == 1)
            chosen[name] = rate
    return chosen


def redis_url() -> str | None:
    with _reading_url("REDIS_URL", "redis://host:6379 or rediss://user:password@host:6380") as url:
        if url:
            _require(urlsplit(url).scheme in ("redis", "rediss") and urlsplit(url).port != 0)
        return url or None


def role(*, has_redis: bool) -> str:
    """Whether this process serves the site ("web"), only thinks ("computer"), or does "all"."""
    with _reading("KROPKI_ROLE", "must be all, web or computer", "all") as value:
        _require(value in ("all", "web", "computer"))
    if value != "all" and not has_redis:
        raise ImproperlyConfigured(f"KROPKI_ROLE={value} needs REDIS_URL, to reach other workers.")
    return value


def email() -> dict[str, Any]:
    """Django's EMAIL_* settings by name, or none if no mail is to be sent."""
    with _reading_url("EMAIL_URL", "smtp+tls://user:password@host:587") as url:
        if not url:
            return {}
        parts = urlsplit(url)
        _require(parts.scheme in _SMTP_PORTS and parts.hostname)
        return {**Env.email_url_config(url), "EMAIL_PORT": parts.port or _SMTP_PORTS[parts.scheme]}


def database(folder: Path) -> dict[str, Any]:
    """The default entry of DATABASES. Without DATABASE_URL, it is SQLite in the folder."""
    config: dict[str, Any] = {"ENGINE": _SQLITE, "NAME": folder / "kropki.sqlite3"}
    example = "postgresql://user:password@host/name, or sqlite:////path/to/file"
    with _reading_url("DATABASE_URL", example) as url:
        if url:
            _require(urlsplit(url).scheme in ("postgres", "postgresql") or _is_sqlite_file(url))
            config = Env.db_url_config(url)
    if config["ENGINE"] != _SQLITE:
        # The pool doubles its pause after each failure, until it gives up and starts afresh.
        pool = {"min_size": 2, "max_size": 20, "timeout": 5, "reconnect_timeout": 4}
        # Without these, a host that has vanished is waited for for a quarter of an hour.
        timeouts = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 5}
        options = {"pool": pool, **timeouts, "keepalives_interval": 2, **config.get("OPTIONS", {})}
        return config | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}
    return config | {
        "OPTIONS": {
            # A deferred transaction that turns into a writer fails at once if another one writes.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL, because an acknowledged move must survive a power cut. On macOS that takes
            # fullfsync too, which other systems ignore.
            "init_command": "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    }


def data_dir() -> Path:
    """The data folder, which is created if it is missing."""
    default = user_data_path("kropki", appauthor=False)
    path = Path(text("KROPKI_DATA_DIR", str(default))).expanduser().resolve()
    with keeping_data_in(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def stored_secret_key(folder: Path) -> str:
    """The key that is kept in the folder. The first call generates it."""
    path = folder / SECRET_KEY_FILE_NAME
    with keeping_data_in(folder):
        if not path.exists():
            # A link never replaces a file, so processes that start together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                disk.sync(Path(draft.name))
                path.hardlink_to(draft.name)
            disk.sync(folder)
        return path.read_text().strip()


def static_version(*folders: Path) -> str:
    """A short hash of the folders' files and of Django's version, for the admin's files."""
    digest = hashlib.blake2s(django.__version__.encode(), digest_size=5)
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


@contextmanager
def keeping_data_in(folder: Path) -> Iterator[None]:
    """Turns an `OSError` into advice for the operator."""
    try:
        yield
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot keep data in {folder}: {error.strerror}."
            " Set KROPKI_DATA_DIR to another folder."
        ) from error


@contextmanager
def _reading(variable: str, hint: str, default: str = "") -> Iterator[str]:
    """Turns a `ValueError` into an error that names the variable, and never quotes its value."""
    try:
        yield text(variable, default)
    except ValueError:
        raise ImproperlyConfigured(f"{variable} {hint}.") from None


def _reading_url(variable: str, example: str) -> AbstractContextManager[str]:
    # A parser would take part of such a password for the host, and an error would then show it.
    if re.match(r"(?!sqlite)[\w+]+://.*[/?#\[\]].*@", text(variable)):
        raise ImproperlyConfigured(
            f"{variable} has one of / ? # [ ] before an @. Percent-encode them in a password,"
            " as %2F %3F %23 %5B %5D, and write any @ after the host as %40."
        )
    return _reading(variable, f"must look like {example}")


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _is_sqlite_file(url: str) -> bool:
    # The library takes sqlite://kropki.db for a host with no file, and so for a database in memory.
    parts = urlsplit(url)
    return parts.scheme == "sqlite" and bool(parts.path.strip("/")) and ":memory:" not in url


def _parse_origin(url: str) -> str:
    """The origin as a browser sends it: in lower-case ASCII, and without a default port."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    _require(parts.scheme in _DEFAULT_PORTS and host)
    _require(parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username))
    if ":" in host:
        host = f"[{IPv6Address(host)}]"
    elif not host.isascii():
        # Python's own codec follows an older standard than browsers do.
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        host = ".".join(each if each.isascii() else idna.alabel(each).decode() for each in labels)
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"
