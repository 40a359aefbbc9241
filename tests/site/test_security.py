"""Passwords, and whom a request comes from."""

import re
import time
from io import StringIO
from threading import Timer

import pytest
from django.core.management import call_command
from django.test import RequestFactory
from limits.storage import MemoryStorage

from accounts import rate_limits
from accounts.models import SiteSettings, User
from tests.support.clients import PASSWORD
from tests.support.waiting import at_once

NEW = {"password1": "inne dobre hasło", "password2": "inne dobre hasło"}


def is_logged_in(client):
    return client.get("/accounts/data/").status_code == 200


def test_a_new_password_needs_the_old_one_and_ends_the_other_log_ins(client_of, member):
    here, elsewhere = client_of(member), client_of(member)
    assert "not your password" in here.post("/accounts/password/", {"current": "x", **NEW}).text
    here.post("/accounts/password/", {"current": PASSWORD, **NEW})
    assert (is_logged_in(here), is_logged_in(elsewhere)) == (True, False)
    assert User.objects.get().check_password(NEW["password1"])


def test_guessing_the_current_password_is_limited(client_of, member):
    client = client_of(member)
    tries = [client.post("/accounts/data/", {"current": "x"}).status_code for _ in range(11)]
    assert tries == [200] * 10 + [429]


def test_a_guesser_does_not_use_up_the_classroom_s_log_ins(client, member, other, settings):
    settings.RATES = settings.RATES | {"log_ins": "15 per hour"}
    for _ in range(20):
        guess = client.post("/accounts/login/", {"username": "Żaneta", "password": "x"})
    assert guess.status_code == 429
    assert client.post("/accounts/login/", {"username": "BARTEK", "password": PASSWORD}).url == "/"


def test_with_no_mail_the_page_says_whom_to_ask_and_they_can_make_a_link(client, member):
    assert "password_link" not in client.get("/accounts/password/forgotten/").text
    SiteSettings.objects.create(contact="Mrs Nowak, room 12")
    assert "Mrs Nowak, room 12" in client.get("/accounts/password/forgotten/").text
    said = StringIO()
    call_command("password_link", "żaneta", stdout=said)
    client.post(said.getvalue().strip().partition(":8000")[2], NEW)
    assert User.objects.get().check_password(NEW["password1"])


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        (2, "203.0.113.9, 198.51.100.7", "203.0.113.9"),
        (1, "", "127.0.0.1"),
        (1, "2001:db8::1:2", "2001:db8::/64"),
    ],
)
def test_only_as_many_forwarded_addresses_are_trusted_as_there_are_proxies(
    settings, proxies, forwarded, address
):
    settings.PROXIES = proxies
    assert (
        rate_limits.client_ip(RequestFactory().get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address
    )


def test_threads_that_try_at_once_are_all_counted(settings, monkeypatch):
    def set_and_give_way(storage, name, value):
        object.__setattr__(storage, name, value)
        time.sleep(0.02)

    # Other threads then run between the making of the storage's timer and its start.
    monkeypatch.setattr(MemoryStorage, "__setattr__", set_and_give_way)
    monkeypatch.setattr(Timer, "is_alive", lambda timer: False)
    settings.REDIS_URL, settings.RATES = "", {"tries": "100 per hour"}
    at_once(*[lambda: rate_limits.hit("tries", "school")] * 8)
    assert rate_limits.tries_used("tries", "school") == 8


def test_preferences_follow_a_visitor_into_an_account_and_onto_another_device(client, client_of):
    assert (
        client.post("/accounts/preferences/?next=//evil.example", {"theme": "dark"}).url[:2] == "/a"
    )
    client.post("/accounts/signup/", {"nick": "Ola", **NEW})
    client.post("/accounts/preferences/", {"closing": "all"})
    client.post("/accounts/preferences/", {"theme": '"><b>'})
    page = client_of(User.objects.get()).get("/rules/").text
    assert re.search('<html lang="en" .*data-theme="dark".* data-closing="all">', page)
