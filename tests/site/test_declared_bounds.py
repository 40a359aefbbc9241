"""Walks every form, schema and command. A new field fails here until it has a bound."""

import re
from html.parser import HTMLParser
from importlib import import_module
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from django import forms
from django.core.management import CommandError, call_command, get_commands, load_command_class
from django.urls import get_resolver, resolve
from pydantic import BaseModel

from bots.terms import AcceptedTerms
from runtime import posts
from runtime.json_input import StrictModel
from tests.site.test_access import views_in
from tests.support.access_table import PAGES

ROOT = Path(__file__).parents[2]
APPS = ["accounts", "bots", "games", "kropki_site", "notifications", "players", "puzzles"]
APPS += ["chat", "learning", "realtime", "runtime", "studies", "tournaments"]
# A post holds each of these to `posts.MAX_SHORT_LENGTH`, and a file to the size of an upload.
SHORT_FIELDS = (forms.BooleanField, forms.ChoiceField, forms.DateField, forms.DateTimeField)
MEGABYTE = 1024 * 1024


@pytest.fixture(autouse=True, scope="module")
def _all_imported():
    import_module("kropki_site.urls")


def own_subclasses(base):
    for each in base.__subclasses__():
        if each.__module__.partition(".")[0] in APPS:
            yield each
        yield from own_subclasses(each)


def has_bound(field):
    if isinstance(field, forms.IntegerField):
        return None not in (field.min_value, field.max_value)
    if isinstance(field, forms.CharField):
        return field.max_length is not None
    return isinstance(field, (*SHORT_FIELDS, forms.FileField))


def unbounded_in(schema, place):
    """Yields the places in a JSON schema that take a value of any size, or any field."""
    needed = {
        "string": ["maxLength enum const format"],
        "integer": ["minimum enum", "maximum exclusiveMaximum enum"],
        "number": ["minimum", "maximum"],
        "array": ["maxItems"],
    }.get(schema.get("type"), [])
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        needed = ["maxProperties", "propertyNames"]
    if not schema.keys() & {"type", "$ref", "anyOf", "oneOf"}:
        yield place
    if not all(schema.keys() & set(choices.split()) for choices in needed):
        yield place
    for key in ("properties", "patternProperties", "$defs"):
        for name, part in schema.get(key, {}).items():
            yield from unbounded_in(part, f"{place}.{name}")
    parts = [schema.get("items"), schema.get("additionalProperties")]
    for part in filter(None, [*parts, *schema.get("anyOf", ()), *schema.get("oneOf", ())]):
        yield from unbounded_in(part, place)


def test_the_walk_finds_what_has_no_bound():
    class Loose(BaseModel):
        words: list[str]
        number: int | None
        names: dict[str, bool]
        anything: object

    found = set(unbounded_in(Loose.model_json_schema(), ""))
    assert found == {"", ".words", ".number", ".names", ".anything"}
    assert not has_bound(forms.CharField())
    assert not has_bound(forms.IntegerField(min_value=0))


def test_every_field_of_a_form_has_a_bound():
    owners = {each.__name__: each.base_fields for each in own_subclasses(forms.Form)}
    for pattern in views_in(get_resolver()):
        owners[pattern.lookup_str] = posts.accepted_by(pattern.callback).fields
    assert {"SignUpForm", "Filters", "games.views.pairing.waiting"} <= owners.keys()
    assert [
        f"{owner}.{name}"
        for owner, fields in (owners | {"any": posts.COMMON_FIELDS}).items()
        for name, field in fields.items()
        if not has_bound(field)
    ] == []


def test_every_field_of_a_body_or_a_command_has_a_bound():
    models = [*own_subclasses(StrictModel), AcceptedTerms]
    assert {"Move", "Draft", "LinesChange", "PastedText"} <= {each.__name__ for each in models}
    schemas = {each.__name__: each.model_json_schema() for each in models}
    assert [place for name in schemas for place in unbounded_in(schemas[name], name)] == []


def test_the_api_publishes_a_bound_for_every_field_and_parameter(client):
    found = []
    for path, routes in client.get("/api/openapi.json").json()["paths"].items():
        for route in routes.values():
            for body in route.get("requestBody", {}).get("content", {}).values():
                found += unbounded_in(body["schema"], path)
            for each in route.get("parameters", ()):
                if each["in"] == "query":
                    found += unbounded_in(each["schema"], f"{path}?{each['name']}")
    assert found == []


def test_every_number_that_a_command_takes_has_a_bound():
    own = {name: app for name, app in get_commands().items() if app in APPS}
    assert {"serve", "bot", "backup"} <= own.keys()
    assert [
        (name, option.dest)
        for name, app in own.items()
        for option in load_command_class(app, name).create_parser("kropki", name)._actions
        if option.type in (int, float) and not option.choices
    ] == []
    with pytest.raises(CommandError, match="--engines: must be a whole number from 1 to 256"):
        call_command("bot", "--url", "http://localhost", "--engines", "100000", "engine")


def test_no_view_reads_json_round_the_bounds():
    unchecked = re.compile(r"(validate_json|json\.loads)\(\s*request\.body")
    sources = [path for app in APPS for path in (ROOT / app).rglob("*.py")]
    assert [path for path in sources if unchecked.search(path.read_text())] == []


def test_only_uploads_and_studies_take_large_bodies():
    sizes = {
        str(pattern.pattern): posts.accepted_by(pattern.callback).max_bytes / MEGABYTE
        for pattern in views_in(get_resolver())
        if pattern.name
    }
    assert {path: size for path, size in sizes.items() if size > 1 / 8} == {
        **dict.fromkeys(("games/import/", "accounts/profile/", "chapters/import/"), 6),
        **{f"studies/{name}/": 6 for name in ("save", "export")},
        **{f"studies/{name}/": 1 for name in ("judge", "leads", "suggest", "position", "correct")},
        "edits/": 1,
        "entrants/": 6,
    }


class FormReader(HTMLParser):
    """Finds the names that a page can post, each with the address that it goes to."""

    def __init__(self, page):
        super().__init__()
        self.forms, self.controls, self._open = {}, [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self._open = attributes.get("id", len(self.forms))
            self.forms[self._open] = attributes
        elif tag in ("input", "button", "select", "textarea"):
            self.controls.append({"form": self._open, **attributes})

    def handle_endtag(self, tag):
        if tag == "form":
            self._open = None

    def posted(self):
        for control in self.controls:
            form = self.forms.get(control["form"], {})
            if "name" in control and form.get("method") == "post":
                # The fields of a form that many buttons share go wherever those lead.
                yield control.get("formaction", form.get("action", "")), control["name"]


@pytest.mark.slow
def test_every_field_on_a_page_is_taken_by_its_address(world):
    found = set()
    for path in (row.format(**world.places).split()[1] for row in PAGES if row.startswith("GET")):
        for role in ("visitor", "player") if path.endswith("/") else ():
            page = world.client(role).get(path)
            if page.status_code == 200 and not page.streaming:
                fields = FormReader(page.text).posted()
                found |= {(urlsplit(urljoin(path, to)).path, name) for to, name in fields}
    assert ("/accounts/signup/", "nick") in found
    assert {
        (path, name)
        for path, name in found
        if name not in posts.COMMON_FIELDS | dict(posts.accepted_by(resolve(path).func).fields)
    } == set()
