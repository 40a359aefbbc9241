"""A member's language and time zone follow them to every browser, and into their mail."""

import json
import re
from html import unescape

import pytest
from django.conf import settings
from django.test import Client

from accounts.models import User
from accounts.services import identity
from games.models import Game
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE

RUSSIAN = {"headers": {"Accept-Language": "ru-RU,ru;q=0.9"}}
POLISH = {"headers": {"Accept-Language": "pl"}}


def language_of(response):
    return response.headers["Content-Language"]


def test_the_first_browser_s_language_and_zone_are_stored(client, client_of):
    client.cookies["time_zone"] = "Europe/Kyiv"
    fields = {"nick": "Оля", "password1": PASSWORD, "password2": PASSWORD}
    client.post("/accounts/signup/", fields, **RUSSIAN)
    member = User.objects.get()
    assert (member.language, member.time_zone) == ("ru", "Europe/Kyiv")
    elsewhere = client_of(member)
    elsewhere.cookies["time_zone"] = "America/Lima"
    page = elsewhere.get("/", **POLISH)
    assert language_of(page) == "ru"
    catalog = unescape(re.search(r'src="(/language/catalog[^"]+)"', page.text)[1])
    assert json.dumps("Ваш ход") in elsewhere.get(catalog, **POLISH).text
    member.refresh_from_db()
    assert (member.language, member.time_zone) == ("ru", "Europe/Kyiv")


@pytest.mark.parametrize("address", ["/language/", "/accounts/preferences/"])
def test_a_choice_holds_in_other_browsers(client_of, member, address):
    other_browser = client_of(member)
    other_browser.get("/", **RUSSIAN)
    client_of(member).post(address, {"language": "uk"}, **RUSSIAN)
    assert language_of(other_browser.get("/", **RUSSIAN)) == "uk"
    assert other_browser.cookies[settings.LANGUAGE_COOKIE_NAME].value == "uk"


@pytest.mark.parametrize(
    ("language", "zone", "day"),
    [
        ("ru", "Asia/Vladivostok", "2 марта 2026"),
        ("uk", "Europe/Kyiv", "1 березня 2026"),
        ("pl", "Pacific/Auckland", "2 marca 2026"),
    ],
)
def test_dates_are_in_the_stored_language_and_zone(client_of, member, match, language, zone, day):
    game = match().play("aa bb").won_by(BLUE)
    Game.objects.update(started_at="2026-03-01T20:00Z", ended_at="2026-03-01T20:30Z")
    client = client_of(member)
    client.post("/accounts/preferences/", {"language": language, "time_zone": zone})
    assert day in client.get(game.url).text


@pytest.mark.parametrize("fields", [{"language": "xx"}, {"time_zone": "../../etc/passwd"}])
def test_an_unknown_language_or_zone_is_refused(client_of, member, fields):
    assert "errorlist" in client_of(member).post("/accounts/preferences/", fields).text
    member.refresh_from_db()
    assert (member.language, member.time_zone) == ("", "")


def test_a_language_that_the_site_has_dropped_gives_way_to_the_browser_s(client_of, member):
    User.objects.update(language="de")
    assert language_of(client_of(member).get("/", **POLISH)) == "pl"


def test_a_guest_s_language_is_their_browser_s():
    client = Client()
    client.force_login(identity.create_guest())
    assert [language_of(client.get("/", **each)) for each in (RUSSIAN, POLISH)] == ["ru", "pl"]
