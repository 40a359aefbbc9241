"""Settings that take some work to derive from the environment. docs/operating.md lists them."""

import hashlib
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django
import environ
from django.core.exceptions import ImproperlyConfigured
from limits import parse as parse_rate
from platformdirs import user_data_path

_SQLITE = "django.db.backends.sqlite3"
_POSTGRESQL = "django.db.backends.postgresql"


def data_dir() -> Path:
    path = Path(os.environ.get("KROPKI_DATA_DIR") or user_data_path("kropki", appauthor=False))
    path = path.expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(path, error) from error
    return path


def secret_key(folder: Path) -> str:
    if key := os.environ.get("KROPKI_SECRET_KEY"):
        return key
    path = folder / "secret-key"
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
            _publish_once(Path(draft.name), path)
        return path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from error


def _publish_once(draft: Path, path: Path) -> None:
    """A link never replaces a file, so processes that start together agree on one key."""
    try:
        path.hardlink_to(draft)
    except FileExistsError:
        pass
    finally:
        draft.unlink()


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot keep data in {folder}: {error.strerror}. Set KROPKI_DATA_DIR to another folder."
    )


def digest_of(folder: Path) -> str:
    """Changes whenever a file in the folder does, or Django with the admin's files."""
    digest = hashlib.blake2s(django.__version__.encode(), digest_size=5)
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": _SQLITE, "NAME": folder / "kropki.sqlite3"}
    if url := os.environ.get("DATABASE_URL"):
        if urlsplit(url).scheme not in ("postgres", "postgresql", "sqlite"):
            raise ImproperlyConfigured("DATABASE_URL must begin with postgresql:// or sqlite://.")
        config = environ.Env.db_url_config(url)
    if config["ENGINE"] == _POSTGRESQL:
        # The pool doubles its pause after each failure, until it gives up and starts afresh.
        pool = {"min_size": 2, "max_size": 20, "timeout": 5, "reconnect_timeout": 4}
        options = {"pool": pool, **config.get("OPTIONS", {})}
        return config | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}
    return config | {
        "OPTIONS": {
            # A deferred transaction that turns into a writer fails at once if another one writes.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL, because an acknowledged move must survive a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    }


def redis_url() -> str | None:
    url = os.environ.get("REDIS_URL") or None
    if url and urlsplit(url).scheme not in ("redis", "rediss"):
        raise ImproperlyConfigured("REDIS_URL must begin with redis:// or rediss://.")
    return url


def mail() -> dict[str, Any]:
    url = os.environ.get("EMAIL_URL")
    if not url:
        return {}
    ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
    if urlsplit(url).scheme not in ports or not urlsplit(url).hostname:
        raise ImproperlyConfigured("EMAIL_URL must look like smtp+tls://user:password@host:587.")
    config: dict[str, Any] = environ.Env.email_url_config(url)
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or ports[urlsplit(url).scheme]}


def whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal():
        raise ImproperlyConfigured(f"{variable} must be a whole number.")
    return int(text)


def origins() -> list[str]:
    found = []
    for text in os.environ.get("KROPKI_ORIGINS", "").lower().replace(",", " ").split():
        parts = urlsplit(text)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ImproperlyConfigured(
                f"KROPKI_ORIGINS holds {text!r}, but needs addresses like https://kropki.example."
            )
        found.append(f"{parts.scheme}://{parts.netloc}")
    return found


def rates(**defaults: str) -> dict[str, str]:
    found = {}
    for name, default in defaults.items():
        variable = f"KROPKI_RATE_{name.upper()}"
        found[name] = os.environ.get(variable, default)
        try:
            parse_rate(found[name])
        except ValueError:
            raise ImproperlyConfigured(f"{variable} must look like {default!r}.") from None
    return found
