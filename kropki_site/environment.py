"""Reads and checks the environment's variables, which docs/operators/settings.md lists."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from email.utils import parseaddr
from functools import partial
from ipaddress import IPv6Address
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import django
import environ
import idna
from django.core.exceptions import ImproperlyConfigured
from limits import parse_many as parse_rates
from platformdirs import user_data_path

from kropki_site import disk, service_urls

T = TypeVar("T")

_SQLITE = "django.db.backends.sqlite3"
_POSTGRESQL = "django.db.backends.postgresql"
_DEFAULT_PORTS = {"http": 80, "https": 443}
SECRET_KEY_FILE_NAME = "secret-key"
SETTINGS = (
    *("DATA_DIR", "ORIGINS", "SECRET_KEY", "EMAIL_FROM", "PUSH_HOSTS", "PROXIES", "HSTS_PRELOAD"),
    *("METRICS_TOKEN", "ROLE", "COMPUTER_PROCESSES", "DEBUG"),
)
"""The names that follow KROPKI_, besides those of the rates."""
# By `kropki bot`, and by the tests.
_READ_ELSEWHERE = ("TOKEN", "RECORDS", "CHROMIUM")
_MAX_NUMBER = 256

env = environ.Env()
# An empty variable counts as unset, as Compose passes those on. "$" is escaped, or a secret that
# begins with one would be taken for the name of another variable.
env.ENVIRON = {name: value.replace("$", r"\$") for name, value in os.environ.items() if value}
env.escape_proxy = True


def refuse_unknown(rate_names: Iterable[str]) -> None:
    """A misspelt variable would otherwise leave its setting at the default, in silence."""
    known = [
        *(f"KROPKI_{name}" for name in (*SETTINGS, *_READ_ELSEWHERE)),
        *(f"KROPKI_RATE_{name.upper()}" for name in rate_names),
    ]
    for name in sorted(env.ENVIRON):
        if name.startswith("KROPKI_") and name not in known:
            alike = get_close_matches(name, known, n=1, cutoff=0.75)
            advice = f"Did you mean {alike[0]}?" if alike else "Unset it."
            raise ImproperlyConfigured(f"{name} is no setting of Kropki. {advice}")


def flag(variable: str) -> bool:
    return _read(variable, _parse_flag, False, "must be 1 for on, or 0 for off")


def whole_number(variable: str, default: int, least: int = 0) -> int:
    hint = f"must be a whole number from {least} to {_MAX_NUMBER}"
    return _read(variable, partial(_parse_whole_number, least), default, hint)


def sender(default: str) -> str:
    hint = "must look like kropki@example.org, or Kropki <kropki@example.org>"
    return _read("KROPKI_EMAIL_FROM", _check_sender, default, hint)


def push_hosts(*default: str) -> list[str]:
    hint = "needs hosts like push.example, .push.example or push.example:8443"
    return _read("KROPKI_PUSH_HOSTS", _parse_hosts, [*default], hint)


def origins() -> list[str]:
    """The addresses at which people reach the site, written as browsers write them."""
    hint = "needs addresses like https://kropki.example"
    return _read("KROPKI_ORIGINS", _parse_origins, [], hint)


def rates(**defaults: str) -> dict[str, str]:
    """Each rate limit by name, from KROPKI_RATE_<NAME> or else from its default."""
    return {
        name: _read(f"KROPKI_RATE_{name.upper()}", _check_rate, rate, f"must look like {rate!r}")
        for name, rate in defaults.items()
    }


def redis_url() -> str | None:
    hint = "must look like redis://host:6379 or rediss://user:password@host:6380"
    return _read("REDIS_URL", service_urls.parse_redis_url, None, hint)


def role(*, has_redis: bool) -> str:
    """Whether this process serves the site ("web"), only thinks ("computer"), or does "all"."""
    value: str = env.str("KROPKI_ROLE", default="all")
    if value not in ("all", "web", "computer"):
        raise ImproperlyConfigured("KROPKI_ROLE must be all, web or computer.")
    if value != "all" and not has_redis:
        raise ImproperlyConfigured(f"KROPKI_ROLE={value} needs REDIS_URL, to reach other workers.")
    return value


def email() -> dict[str, Any]:
    """Django's EMAIL_* settings by name, or none if no mail is to be sent."""
    hint = "must look like smtp+tls://user:password@host:587"
    return _read("EMAIL_URL", service_urls.parse_email_url, {}, hint)


def database(folder: Path) -> dict[str, Any]:
    """The default entry of DATABASES. Without DATABASE_URL, it is SQLite in the folder."""
    default: dict[str, Any] = {"ENGINE": _SQLITE, "NAME": folder / "kropki.sqlite3"}
    hint = "must look like postgresql://user:password@host/name, or sqlite:////path/to/file"
    config = _read("DATABASE_URL", service_urls.parse_database_url, default, hint)
    if config["ENGINE"] == _POSTGRESQL:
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
    path = Path(env.str("KROPKI_DATA_DIR", default=str(default))).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise data_dir_error(path, error) from error
    return path


def stored_secret_key(folder: Path) -> str:
    """The key that is kept in the folder. The first call generates it."""
    path = folder / SECRET_KEY_FILE_NAME
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
            _move_unless_exists(Path(draft.name), path)
        return path.read_text().strip()
    except OSError as error:
        raise data_dir_error(folder, error) from error


def static_version(*folders: Path) -> str:
    """A short hash of the folders' files and of Django's version, for the admin's files."""
    digest = hashlib.blake2s(django.__version__.encode(), digest_size=5)
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def data_dir_error(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot keep data in {folder}: {error.strerror}. Set KROPKI_DATA_DIR to another folder."
    )


def _move_unless_exists(draft: Path, path: Path) -> None:
    # A link never replaces a file, so processes that start together agree on one key.
    try:
        disk.sync(draft)
        path.hardlink_to(draft)
        disk.sync(path.parent)
    except FileExistsError:
        pass
    finally:
        draft.unlink()


def _read(variable: str, cast: Callable[[str], T], default: T, hint: str) -> T:
    """The variable's cast value. An error names the variable, and never quotes its value."""
    try:
        value: T = env(variable, cast, default)
    except ValueError:
        raise ImproperlyConfigured(f"{variable} {hint}.") from None
    return value


def _parse_flag(text: str) -> bool:
    if text not in ("0", "1"):
        raise ValueError(text)
    return text == "1"


def _parse_whole_number(least: int, text: str) -> int:
    if not text.isdecimal() or not least <= int(text) <= _MAX_NUMBER:
        raise ValueError(text)
    return int(text)


def _check_sender(text: str) -> str:
    if not re.fullmatch(r"\S+@\S+", parseaddr(text)[1]) or not text.isprintable():
        raise ValueError(text)
    return text


def _parse_hosts(text: str) -> list[str]:
    hosts = text.lower().replace(",", " ").split()
    if not all(re.fullmatch(r"[a-z0-9.-]+(:[0-9]+)?", host) for host in hosts):
        raise ValueError(text)
    return hosts


def _parse_origins(text: str) -> list[str]:
    return [_parse_origin(url) for url in text.replace(",", " ").split()]


def _parse_origin(url: str) -> str:
    """The origin as a browser sends it: in lower-case ASCII, and without a default port."""
    parts = urlsplit(url)
    if parts.scheme not in _DEFAULT_PORTS or not (host := parts.hostname):
        raise ValueError(url)
    if parts.path not in ("", "/") or parts.query or parts.fragment or parts.username:
        raise ValueError(url)
    if ":" in host:
        host = f"[{IPv6Address(host)}]"
    elif not host.isascii():
        # Python's own codec follows an older standard than browsers do.
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        host = ".".join(each if each.isascii() else idna.alabel(each).decode() for each in labels)
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def _check_rate(rate: str) -> str:
    if len(parse_rates(rate)) != 1:
        raise ValueError(rate)
    return rate
