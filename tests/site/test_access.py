"""Holds the site to tests/support/access_table.py. A new address fails until it has a row there."""

import gzip
import io
import json
import re
import zipfile

import pytest
from asgiref.sync import sync_to_async
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve

from realtime.consumer import routes
from runtime import database
from tests.support import private_world
from tests.support.access_table import API, PAGES, ROLES, SOCKETS, TOKENS
from tests.support.reviewing import think_in_this_process
from tests.support.studies import step

_TYPED = {"1": 1, "true": True}


@pytest.fixture(autouse=True)
def _in_this_thread(monkeypatch):
    # Live play's own threads would not see this test's transaction.
    monkeypatch.setattr(database, "_run", lambda threads, job: sync_to_async(job)())
    think_in_this_process(monkeypatch)


def text_of(response):
    """Its headers and its body, unpacked."""
    body = response.getvalue()
    if body.startswith(b"\x1f\x8b"):
        body = gzip.decompress(body)
    elif body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(body))
        body = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return f"{response.headers} {body.decode(errors='replace')}"


def body_for(world, role, path):
    """What a study board's script would send there."""
    if path.endswith("/edits/"):
        return {"user": world.user_ids.get(role, 0), "operations": []}
    correction = {"step": step("Bcc"), "later": []} if path == "/studies/correct/" else {}
    return {"tree": world.tree, **correction} if path.startswith("/studies/") else {}


def outcome(world, role, row):
    method, path, *pairs = row.format(**world.places).split()
    fields, client = dict(pair.split("=") for pair in pairs), world.client(role)
    with transaction.atomic():
        if method == "API":
            response = client.post(path, fields, content_type="application/json")
        elif method == "JSON":
            typed = {name: _TYPED.get(value, value) for name, value in fields.items()}
            body = json.dumps(body_for(world, role, path) | typed)
            response = client.post(path, body, content_type="application/json")
        else:
            response = client.post(path, fields) if method == "POST" else client.get(path)
        letters = world.given_away(text_of(response), " ".join([path, *pairs]), role)
        transaction.set_rollback(True)
    if not re.match(r"/(games|studies)/\w+/embed/", path):
        assert "frame-ancestors 'none'" in response["Content-Security-Policy"], row
    status = "in" if "/login/" in response.get("Location", "") else str(response.status_code)
    return status + letters


def test_each_role_gets_what_the_table_says(world, compiled_search):
    found = {row: " ".join(outcome(world, role, row) for role in ROLES) for row in PAGES}
    assert found == PAGES


def test_each_kind_of_caller_gets_from_the_api_what_the_table_says(world):
    found = {}
    for row in API:
        [by_cookie] = {outcome(world, role, row) for role in ("visitor", "staff", "other pupil")}
        by_token = (outcome(world, f"{each} token", row) for each in TOKENS)
        found[row] = " ".join([by_cookie, *by_token])
    assert found == API


@pytest.mark.parametrize(
    "role", ["member", "member token", pytest.param("other pupil", marks=pytest.mark.slow)]
)
def test_at_every_address_a_class_is_to_outsiders_as_if_it_did_not_exist(world, role):
    """Each row is asked about the class's game, study and so on, and about an unknown one."""
    subjects = {
        r"(?<=/games/)\{\w+\}": ["{class_game}", "{pupils_game}"],
        r"(?<=/invitations/)\{\w+\}": ["{class_invitation}"],
        r"(?<=/studies/)\{\w+\}": ["{class_study}"],
        r"(?<=/tournaments/)\{\w+\}": ["{class_event}"],
        r"(?<=/clubs/)\{\w+\}": ["{class}"],
        r"(?<=[/=])(player|rival|\{mate\})(?=[/ ]|$)": ["{mate}"],
    }
    rows = API if role.endswith("token") else PAGES
    asked = {
        re.sub(place, subject, row): re.sub(place, "Nieistnieje", row)
        for row in rows
        for place, of_class in subjects.items()
        for subject in of_class
        if re.search(place, row)
    }
    expected = {row: outcome(world, role, row) for row in set(asked.values())}
    assert len(asked) > 20
    assert {row: outcome(world, role, row) for row in asked} == {
        row: expected[twin] for row, twin in asked.items()
    }


def test_on_every_page_a_token_is_a_visitor(world, compiled_search):
    found = {row: outcome(world, "play token", row) for row in PAGES}
    assert found == {row: cells.split()[0] for row, cells in PAGES.items()}


def test_the_letters_appear_once_the_same_things_are_public(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    public = private_world.build(is_private=False)
    lists = {
        "GET /games/": "200gt",
        "GET /games.sgf": "200gt",
        "GET /dumps/{dump}": "200gt",
        "GET /sitemap.xml": "200gt",
        "GET /players/player/": "200g",
        "GET /tournaments/": "200t",
        "GET /studies/": "200s",
        "GET /studies/library/": "200s",
        "GET /api/studies": "200s",
        "GET /api/games": "200gt",
        "GET /api/tournaments": "200t",
    }
    assert {row: outcome(public, "visitor", row) for row in lists} == lists
    assert {(PAGES | API)[row].split()[0] for row in lists} == {"200"}


def views_in(resolver):
    for pattern in resolver.url_patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern
        elif pattern.app_name not in ("admin", "ninja"):
            yield from views_in(pattern)


def test_the_table_has_every_route(world):
    paths = [row.format(**world.places).split()[1].partition("?")[0] for row in PAGES | API]
    covered = [resolve(path) for path in paths]
    missing = [
        str(pattern.pattern)
        for pattern in views_in(get_resolver())
        if not any(
            match.func is pattern.callback
            and match.route.endswith(str(pattern.pattern).lstrip("^"))
            for match in covered
        )
    ]
    assert missing == []


def test_the_table_has_every_route_of_the_api(client):
    rows = [row.replace("API", "POST").split()[:2] for row in API]
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        address = re.sub(r"\{\w+\}", "[^/]+", path)
        covered = {method.lower() for method, each in rows if re.fullmatch(address, each)}
        assert covered == methods.keys(), path


def test_the_table_has_every_socket(world):
    paths = [row.format(**world.places).split()[0].partition("?")[0] for row in SOCKETS]
    missing = [route for route in routes if not any(route.resolve(path[1:]) for path in paths)]
    assert routes
    assert missing == []


def test_only_staff_reach_any_page_of_the_admin(world):
    [admin] = [
        each for each in get_resolver().url_patterns if getattr(each, "app_name", "") == "admin"
    ]
    models = [str(each.pattern) for each in admin.url_patterns if isinstance(each, URLResolver)]
    assert {f"GET /admin/{model}" for model in models} <= PAGES.keys()
    for model in models:
        for page in ("add/", "1/change/", "1/delete/", "1/history/"):
            asked = {outcome(world, role, f"GET /admin/{model}{page}") for role in ROLES[:5]}
            assert asked == {"in"}
            assert outcome(world, "pupil", f"GET /admin/{model}{page}") == "403"
