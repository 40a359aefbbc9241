import logging
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import links
from accounts.models import Token, User
from accounts.services import tokens
from kropki_site.logs import RedactingFormatter
from tests.support.api import ApiClient
from tests.support.clients import PASSWORD

PAGE = "/accounts/tokens/"
NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "zupełnie inne hasło")


def secret_in(response):
    return re.search(r"kropki_\w+", response.text)[0]


def test_a_token_is_shown_once_and_by_default_can_play(member, client_of):
    client = client_of(member)
    answer = client.post(PAGE, {"name": "<b>Kropla</b>", "password": PASSWORD})
    assert "no-store" in answer["Cache-Control"]
    later = client.get(PAGE).text
    assert "kropki_" not in later
    assert "&lt;b&gt;Kropla" in later
    me = ApiClient(secret=secret_in(answer)).read("/me")
    assert me == {"nick": "Żaneta", "bot": False, "ratings": {}, "scope": "play"}


@pytest.mark.parametrize(
    "wrong", [{"password": "guess"}, {"name": "\u200b"}, {"name": "x" * 61}, {"scope": "admin"}]
)
def test_a_bad_form_makes_none(member, client_of, wrong):
    answer = client_of(member).post(PAGE, {"name": "Kropla", "password": PASSWORD, **wrong})
    assert answer.context["form"].errors.keys() == wrong.keys()
    assert not Token.objects.exists()


def test_there_is_a_most(member, client_of):
    for _ in range(tokens.MAX_TOKENS):
        ApiClient(member)
    assert client_of(member).post(PAGE, {"name": "x", "password": PASSWORD}).status_code == 409


def test_the_list_shows_the_last_use(member, client_of, django_assert_num_queries):
    program, client = ApiClient(member), client_of(member)
    assert "Never used" in client.get(PAGE).text
    program.read("/me")
    assert "Last used on" in client.get(PAGE).text
    with django_assert_num_queries(2):
        program.read("/me")
    yesterday = timezone.now() - timedelta(days=1)
    Token.objects.update(used_at=yesterday)
    program.read("/me")
    assert Token.objects.get().used_at > yesterday


def test_only_its_owner_revokes_a_token(member, other, client_of):
    revoked, kept = ApiClient(member), ApiClient(member)
    address = f"{PAGE}{Token.objects.earliest('pk').pk}/revoke/"
    client_of(other).post(address)
    assert revoked.get("/api/me").status_code == 200
    client_of(member).post(address)
    refusal = revoked.get("/api/me")
    assert (refusal.status_code, refusal.json()["reason"]) == (401, "bad-token")
    assert refusal["WWW-Authenticate"] == "Bearer"
    assert kept.get("/api/me").status_code == 200


def test_a_new_password_revokes_every_token_and_says_so(member, other, client_of):
    programs = [ApiClient(member), ApiClient(other)]
    reset = Client().post(links.reset_path(member), NEW_PASSWORD, follow=True)
    form = {"current": PASSWORD, **NEW_PASSWORD}
    change = client_of(other).post("/accounts/password/", form, follow=True)
    assert all("Your tokens have been revoked" in each.text for each in (reset, change))
    assert [each.get("/api/me").status_code for each in programs] == [401, 401]


def test_a_ban_stops_a_token_while_it_lasts(member):
    program = ApiClient(member)
    for is_banned, status in ((True, 401), (False, 200)):
        User.objects.update(is_banned=is_banned)
        assert program.get("/api/me").status_code == status


def test_a_token_counts_nowhere_but_in_its_header(member, client):
    secret = ApiClient(member).secret
    for query in ("token", "access_token"):
        assert client.get("/api/me", {query: secret}).status_code == 401


def test_the_log_never_shows_a_token(member):
    secret = ApiClient(member).secret
    record = logging.makeLogRecord({"msg": f"kropki_site: /api/me?token={secret}"})
    assert RedactingFormatter().format(record).endswith("kropki_site: /api/me?token=kropki_…")
