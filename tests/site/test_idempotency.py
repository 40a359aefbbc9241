"""A form that comes again gets the first answer, and is carried out once."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from accounts import idempotency
from accounts.models import StoredResponse, User
from games.models import Game, Invitation
from players.models import Report
from tests.support.clients import PASSWORD
from tests.support.server import ROOT

SIGN_UP = {"next": "/", "nick": "Ola", "password1": PASSWORD, "password2": PASSWORD}


def browser(user=None, cookies=None):
    client = Client(enforce_csrf_checks=True)
    client.cookies.load(cookies or {})
    if user:
        client.force_login(user)
    return client


def form_at(client, address, **fields):
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get(address).text)
    return dict(hidden) | fields


def cookies_of(client):
    return {name: cookie.value for name, cookie in client.cookies.items()}


@pytest.mark.parametrize(
    ("address", "fields", "model"),
    [
        ("/invitations/new/", {}, Invitation),
        ("/computer/", {}, Game),
        ("/players/Bartek/report/", {"reason": "other"}, Report),
    ],
)
def test_one_form_acts_once_and_a_new_form_acts_again(member, other, address, fields, model):
    client = browser(member)
    form = form_at(client, address, **fields)
    first, again = client.post(address, form), client.post(address, form)
    assert (again.status_code, again["Location"]) == (302, first["Location"])
    assert model.objects.count() == 1
    client.post(address, form_at(client, address, **fields))
    assert model.objects.count() == 2


def test_a_post_without_an_id_or_with_other_fields_is_no_repeat(member):
    client = browser(member)
    form = form_at(client, "/invitations/new/")
    bare = {"csrfmiddlewaretoken": form["csrfmiddlewaretoken"]}
    for fields in (bare, bare, form, form | {"size": "15"}):
        client.post("/invitations/new/", fields)
    assert Invitation.objects.count() == 4


@pytest.mark.parametrize("is_guest", [False, True])
@pytest.mark.parametrize("got_the_first_answer", [False, True])
def test_a_repeated_sign_up_logs_in_whether_or_not_the_cookies_came(
    request, got_the_first_answer, is_guest
):
    client = browser(request.getfixturevalue("guest") if is_guest else None)
    form = form_at(client, "/accounts/signup/", **SIGN_UP)
    before = cookies_of(client)
    client.post("/accounts/signup/", form)
    client = client if got_the_first_answer else browser(cookies=before)
    assert client.post("/accounts/signup/", form)["Location"] == "/"
    assert client.get("/").context["user"] == User.objects.get()


def test_another_browser_is_not_logged_in_by_a_copy_of_the_form():
    client, victim = browser(), browser()
    form = form_at(client, "/accounts/signup/", **SIGN_UP)
    client.post("/accounts/signup/", form)
    victim.get("/")
    assert victim.post("/accounts/signup/", form).status_code == 403
    assert "sessionid" not in victim.cookies
    assert PASSWORD not in str(list(StoredResponse.objects.values()))


def test_a_repeated_upload_gets_the_same_report(member):
    client = browser(member)
    form = form_at(client, "/games/import/")

    def upload(games):
        text = "".join(f"(;GM[40]SZ[9]RU[russian];B[{dot}])" for dot in games.split())
        file = SimpleUploadedFile("games.sgf", text.encode())
        return re.search(
            r"Imported: \d+. Already here: \d+",
            client.post("/games/import/", form | {"file": file}).text,
        )[0]

    assert upload("aa bb") == upload("aa bb") == "Imported: 2. Already here: 0"
    assert upload("aa cc") == "Imported: 1. Already here: 1"


def test_a_refused_form_is_judged_afresh(guest):
    client = browser(guest)
    form = form_at(client, "/invitations/new/", variant="no-territory")
    assert client.post("/invitations/new/", form).status_code == 403
    User.objects.update(nick="Józek", is_guest=False)
    assert client.post("/invitations/new/", form).status_code == 302


def test_a_repeat_of_a_form_that_was_cut_off_by_a_crash_says_so(member, monkeypatch):
    monkeypatch.setattr(idempotency, "MAX_WAIT_SECONDS", 0.1)
    client = browser(member)
    form = form_at(client, "/invitations/new/")
    client.post("/invitations/new/", form)
    StoredResponse.objects.update(status=None)
    again = client.post("/invitations/new/", form)
    assert (again.status_code, Invitation.objects.count()) == (409, 1)
    assert "This form was already sent" in again.text


def test_old_answers_are_forgotten(member):
    client = browser(member)
    for _ in range(2):
        client.post("/invitations/new/", form_at(client, "/invitations/new/"))
    old, recent = StoredResponse.objects.all()
    StoredResponse.objects.filter(pk=old.pk).update(
        received_at=timezone.now() - timedelta(minutes=11)
    )
    idempotency.delete_expired_responses()
    assert list(StoredResponse.objects.all()) == [recent]


def test_every_form_that_posts_carries_an_id():
    with_a_bare_token = [
        path.name
        for path in (ROOT / "templates").rglob("*.html")
        if "{% csrf_token %}" in path.read_text()
    ]
    assert with_a_bare_token == ["tokens.html"]
