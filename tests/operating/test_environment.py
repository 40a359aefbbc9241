"""Addresses in environment variables: what they are read as, and how a bad one is refused."""

import re
import sqlite3
import traceback
from contextlib import closing
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from redis.connection import parse_url

from kropki_site import environment
from tests.support.server import ROOT
from tests.support.settings import settings_with

PASSWORDS = [
    "a/b",
    "12/b",
    "/ab",
    "a#b",
    "a#/b",
    "a?b",
    "12?b",
    "a?b=c",
    "a@b/c",
    "[a]:+ż",
    "a/?b=@",
]


@pytest.mark.parametrize("password", PASSWORDS)
def test_a_percent_encoded_password_may_hold_any_sign(password):
    login = f"ola:{quote(password, safe='')}@host.example:7000"
    settings = settings_with(
        DATABASE_URL=f"postgresql://{login}/kropki?sslmode=require",
        REDIS_URL=f"redis://{login}/2",
        EMAIL_URL=f"smtp+tls://{login}",
    )
    database, redis = settings.DATABASES["default"], parse_url(settings.REDIS_URL)
    expected = ["ola", password, "host.example", 7000]
    assert [database[key] for key in ("USER", "PASSWORD", "HOST", "PORT")] == expected
    assert (database["NAME"], database["OPTIONS"]["sslmode"]) == ("kropki", "require")
    assert [redis[key] for key in ("username", "password", "host", "port", "db")] == [*expected, 2]
    names = ("HOST_USER", "HOST_PASSWORD", "HOST", "PORT")
    assert [getattr(settings, f"EMAIL_{name}") for name in names] == expected


@pytest.mark.parametrize("password", PASSWORDS)
@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("DATABASE_URL", "postgresql"), ("REDIS_URL", "redis"), ("EMAIL_URL", "smtp+tls")],
)
def test_a_password_that_would_be_misread_is_refused_with_the_cure(variable, scheme, password):
    url = f"{scheme}://ola:{password}SECRET@host.example/2"
    with pytest.raises(ImproperlyConfigured, match=f"^{variable} .*Percent-encode") as refusal:
        settings_with(**{variable: url})
    assert "SECRET" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    ("url", "host", "name"),
    [
        ("postgresql://host/kropki?user=ola%40example.org", "host", "kropki"),
        ("postgresql://ola:a@b@host/kropki", "host", "kropki"),
        ("postgresql://ola:a@host/kropki%40test", "host", "kropki@test"),
        ("postgresql://ola:a@[::1]:5432/kropki", "::1", "kropki"),
        ("postgresql://ola:a@one,two/kropki", "one,two", "kropki"),
        ("postgresql:////run/postgresql/kropki", "/run/postgresql", "kropki"),
        ("postgresql:///kropki", "", "kropki"),
        ("sqlite:///kropki.db", "", "kropki.db"),
        ("sqlite:////srv/kropki.db", "", "/srv/kropki.db"),
        ("sqlite:////srv/a@b/kropki.db", "", "/srv/a@b/kropki.db"),
    ],
)
def test_less_usual_database_addresses_keep_their_meaning(url, host, name):
    database = settings_with(DATABASE_URL=url).DATABASES["default"]
    assert (database["HOST"], database["NAME"]) == (host, name)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "postgresql://ola:SECRET@host:port/kropki"),
        ("DATABASE_URL", "postgresql://ola:SECRET/kropki"),
        ("DATABASE_URL", "ola:SECRET@host/kropki"),
        ("DATABASE_URL", "sqlite://kropki.db"),
        ("DATABASE_URL", "sqlite://"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("DATABASE_URL", "sqlite:///:memory:"),
        ("REDIS_URL", "redis://ola:SECRET"),
        ("REDIS_URL", "redis://:SECRET@host:70000"),
        ("EMAIL_URL", "smtp+tls://ola:SECRET"),
        ("EMAIL_URL", "smtp+tls://ola:SECRET@"),
        ("KROPKI_ORIGINS", "https://kropki.example:port"),
    ],
)
def test_a_bad_address_is_named_and_never_quoted(variable, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{variable} .* like") as refusal:
        settings_with(**{variable: value})
    assert "SECRET" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("KROPKI_HSTS_PRELOAD", "true", "must be 1 for on"),
        ("KROPKI_DEBUG", "yes", "must be 1 for on"),
        ("KROPKI_ORIGIN", "https://kropki.example", "Did you mean KROPKI_ORIGINS"),
        ("KROPKI_RATE_GUEST", "5 per hour", "Did you mean KROPKI_RATE_GUESTS"),
        ("KROPKI_WHATEVER", "1", "is no setting"),
        ("KROPKI_RATE_GUESTS", "5 per hour; 1 per minute", "must look like"),
        ("KROPKI_COMPUTER_PROCESSES", "0", "from 1"),
        ("KROPKI_ORIGINS", "https://example.org/kropki", "needs addresses"),
        ("KROPKI_PUSH_HOSTS", "https://push.example/", "needs hosts"),
        ("KROPKI_EMAIL_FROM", "Kropki", "must look like"),
    ],
)
def test_a_setting_that_is_not_understood_is_refused_before_anything_is_made(
    tmp_path, variable, value, cause
):
    with pytest.raises(ImproperlyConfigured, match=f"^{variable} .*{cause}"):
        settings_with(KROPKI_DATA_DIR=str(tmp_path / "data"), **{variable: value})
    assert not (tmp_path / "data").exists()


def test_every_documented_variable_is_known():
    guide = (ROOT / "docs/operators/settings.md").read_text()
    documented = re.findall(r"^\| `KROPKI_(\w+)`", guide, re.MULTILINE)
    assert sorted(documented) == sorted(environment.SETTINGS)
    assert settings_with(KROPKI_HSTS_PRELOAD="1", KROPKI_TOKEN="x").SECURE_HSTS_PRELOAD


@pytest.mark.parametrize(
    ("written", "origin", "host"),
    [
        ("https://kropki.example:443/", "https://kropki.example", "kropki.example"),
        ("http://kropki.example:80", "http://kropki.example", "kropki.example"),
        ("http://kropki.example:443", "http://kropki.example:443", "kropki.example"),
        (
            "https://ŻÓŁW.example:8443",
            "https://xn--w-uga1v8h.example:8443",
            "xn--w-uga1v8h.example",
        ),
        ("https://straße.example", "https://xn--strae-oqa.example", "xn--strae-oqa.example"),
        ("http://[0:0::1]:80", "http://[::1]", "[::1]"),
    ],
)
def test_an_origin_is_kept_as_browsers_send_it(written, origin, host):
    settings = settings_with(KROPKI_ORIGINS=written)
    assert (settings.CSRF_TRUSTED_ORIGINS, settings.ALLOWED_HOSTS[0]) == ([origin], host)


def test_sqlite_waits_for_the_disk_on_macos_too(tmp_path):
    settings = settings_with(DATABASE_URL=f"sqlite:///{tmp_path}/kropki.db")
    with closing(sqlite3.connect(tmp_path / "kropki.db")) as database:
        database.executescript(settings.DATABASES["default"]["OPTIONS"]["init_command"])
        query = "PRAGMA fullfsync", "PRAGMA synchronous"
        assert [database.execute(each).fetchone() for each in query] == [(1,), (2,)]


def test_with_no_variable_the_data_goes_to_the_user_s_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.delenv("KROPKI_DATA_DIR")
    folder = settings_with().DATA_DIR
    assert folder.is_relative_to(tmp_path.resolve())
    assert (folder / "secret-key").exists()
