"""A form that comes twice acts once, and is not refused for what the first one did."""

import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from accounts import links
from accounts.models import Token, User
from accounts.services import identity
from games.lobby import invitations
from games.models import Game, Invitation, Vacation
from kropki import Options
from kropki.tree_json import tree_json
from players.models import Report
from studies.models import Chapter, Study
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE
from tests.support.puzzles import TWO_WAYS
from tests.support.server import ROOT
from tests.support.studies import Board
from tournaments.models import Entry, LogEntry, Tournament

SIGN_UP = {"nick": "Ola", "password1": PASSWORD, "password2": PASSWORD}
NEW_PASSWORD = {"password1": "zeszyt w linie", "password2": "zeszyt w linie"}
RECORD = "(;GM[40]SZ[9]RU[russian];B[aa])"


def browser(user=None, cookies=None):
    client = Client(enforce_csrf_checks=True)
    client.cookies.load(cookies or {})
    if user:
        client.force_login(user)
    return client


def form_at(client, address="/about/", **fields):
    """The fields that every form of a page has."""
    page = client.get(address).text
    return dict(re.findall(r'name="(csrf\w+|form_id|page_user)" value="([^"]*)"', page)) | fields


def cookies_of(client):
    return {name: cookie.value for name, cookie in client.cookies.items()}


def user_of(client):
    return client.get("/about/").context["user"]


@pytest.fixture(params=["after the answer", "with the answer lost"])
def post_twice(request):
    """Returns the browser as it then is, and both answers."""

    def post(client, address, **fields):
        form, before = form_at(client, **fields), cookies_of(client)
        first = client.post(address, form)
        client = client if request.param == "after the answer" else browser(cookies=before)
        return client, first, client.post(address, form)

    return post


def post_from_two_log_ins(member, address, **fields):
    """As when the second comes before the first has been noted in their session."""
    one, other = browser(member), browser(member)
    form = form_at(one, **fields)
    other.cookies["csrftoken"] = one.cookies["csrftoken"].value
    return one.post(address, form), other.post(address, form)


@pytest.mark.parametrize(
    ("address", "fields", "model"),
    [
        ("/invitations/new/", {}, Invitation),
        ("/computer/", {}, Game),
        ("/tournaments/new/", {"name": "Puchar"}, Tournament),
        ("/players/Bartek/report/", {"reason": "other"}, Report),
        ("/accounts/tokens/", {"name": "Kropla", "password": PASSWORD}, Token),
    ],
)
def test_one_form_makes_one_and_a_new_form_another(member, other, address, fields, model):
    first, again = post_from_two_log_ins(member, address, **fields)
    assert (again.status_code, again.get("Location")) == (first.status_code, first.get("Location"))
    assert model.objects.count() == 1
    post_from_two_log_ins(member, address, **fields)
    assert model.objects.count() == 2


def test_a_form_id_finds_nothing_of_another_users(client_of, member, other):
    form = {"form_id": "same", "private": "on"}
    assert (
        len({client_of(each).post("/invitations/new/", form).url for each in (member, other)}) == 2
    )


def test_a_post_without_an_id_or_with_other_fields_is_no_repeat(member):
    client = browser(member)
    form = form_at(client)
    bare = {"csrfmiddlewaretoken": form["csrfmiddlewaretoken"]}
    for fields in (bare, bare, form, form | {"size": "15"}):
        client.post("/invitations/new/", fields)
    assert Invitation.objects.count() == 4


def test_a_refused_form_is_judged_afresh(guest):
    client = browser(guest)
    form = form_at(client, variant="no-territory")
    assert client.post("/invitations/new/", form).status_code == 403
    User.objects.update(nick="Józek", is_guest=False)
    assert client.post("/invitations/new/", form).status_code == 302


def test_a_visitor_becomes_one_guest_with_one_of_what_they_make(member, tournament, post_twice):
    invitation = invitations.invite(member, Options(), None)
    for address, fields, model in [
        ("/accounts/guest/", {}, None),
        ("/accounts/guest/", {"nick": "Hela"}, None),
        ("/pairing/", {"setting": "territory-15"}, None),
        ("/pairing/correspondence/", {}, Invitation),
        ("/computer/", {}, Game),
        ("/games/import/", {"text": RECORD}, Game),
        (invitation.get_absolute_url(), {"nick": "Ela"}, Game),
        (f"{tournament(0, allows_guests='on').url}join/", {"nick": "Ala"}, Entry),
    ]:
        users, made = User.objects.count(), model and model.objects.count()
        client, first, again = post_twice(browser(), address, **fields)
        assert (again.status_code, again.url) == (302, first.url), address
        assert (User.objects.count(), user_of(client)) == (users + 1, User.objects.latest("pk"))
        assert model is None or model.objects.count() == made + 1


@pytest.mark.parametrize("end", ["log-out", "time"])
def test_a_guests_form_does_not_log_in_for_ever(end):
    client = browser()
    form, before = form_at(client), cookies_of(client)
    client.post("/accounts/guest/", form)
    first = user_of(client)
    if end == "log-out":
        client.post("/accounts/logout/", form_at(client))
    else:
        User.objects.update(joined_at=timezone.now() - timedelta(minutes=11))
    later = browser(cookies=before)
    later.post("/accounts/guest/", form)
    assert user_of(later).pk not in (None, first.pk)


@pytest.mark.parametrize("is_guest", [False, True])
def test_a_repeated_sign_up_logs_in_and_sends_one_letter(request, smtp, post_twice, is_guest):
    client = browser(request.getfixturevalue("guest") if is_guest else None)
    client, _, again = post_twice(client, "/accounts/signup/", email="o@example.org", **SIGN_UP)
    assert (again.url, user_of(client)) == ("/", User.objects.get())
    assert DBTaskResult.objects.count() == 1


def test_another_browser_is_not_logged_in_by_a_copy_of_the_form():
    client, victim = browser(), browser()
    form = form_at(client, **SIGN_UP)
    client.post("/accounts/signup/", form)
    own_token = {"csrfmiddlewaretoken": form_at(victim)["csrfmiddlewaretoken"]}
    assert victim.post("/accounts/signup/", form).status_code == 403
    assert "taken" in victim.post("/accounts/signup/", form | own_token).text
    assert "sessionid" not in victim.cookies


def test_a_repeated_log_in_or_new_password_leaves_the_browser_logged_in(member, post_twice):
    client, *_ = post_twice(browser(), "/accounts/login/", username="Żaneta", password=PASSWORD)
    client, _, again = post_twice(client, "/accounts/password/", current=PASSWORD, **NEW_PASSWORD)
    assert "Your password has been changed" in client.get(again.url).text
    assert user_of(client) == member
    client, _, again = post_twice(browser(), links.reset_path(User.objects.get()), **NEW_PASSWORD)
    assert (again.url, user_of(client)) == ("/", member)


def test_a_repeat_sends_no_second_letter(member, smtp):
    User.objects.update(email="old@example.org")
    for address, fields, letters in [
        ("/accounts/password/forgotten/", {"email": "old@example.org"}, 1),
        ("/accounts/email/", {"email": "new@example.org", "current": PASSWORD}, 2),
        ("/accounts/email/resend/", {}, 1),
        ("/accounts/email/", {"current": PASSWORD}, 1),
    ]:
        DBTaskResult.objects.all().delete()
        answers = post_from_two_log_ins(member, address, **fields)
        queued = [task.args_kwargs["kwargs"]["user_id"] for task in DBTaskResult.objects.all()]
        assert (answers[1].status_code, queued.count(member.pk)) == (302, letters), address


def test_what_can_be_done_only_once_is_not_refused_the_second_time(member, tournament, post_twice):
    cup, client = tournament(2), browser(member)
    imported = client.post("/games/import/", form_at(client, text=RECORD)).url
    for address, fields in [
        ("/vacation/", {"days": 3}),
        (f"{imported}delete/", {}),
        (f"{cup.url}start/", {}),
        (f"{cup.url}manage/", {"action": "cancel"}),
    ]:
        client, first, again = post_twice(client, address, **fields)
        assert (again.status_code, again.url) == (302, first.url), address
    assert (Vacation.objects.count(), LogEntry.objects.filter(kind="cancelled").count()) == (1, 1)


def test_a_study_is_saved_once(member, client_of):
    def save(key, **fields):
        body = json.dumps({"tree": tree, **fields})
        headers = {"Idempotency-Key": key}
        return client.post("/studies/save/", body, "application/json", headers=headers)

    client = client_of(member)
    tree = tree_json(TWO_WAYS.tree)
    made = save("a").json()
    assert save("a").json() == made
    chapter = {"study": Study.objects.get().pk, "title": "Plan"}
    assert save("b", **chapter).json() == save("b", **chapter).json()
    assert save("a").json() == made
    assert [each.title for each in Study.objects.get().chapters.all()] == ["Chapter 1", "Plan"]


def test_a_study_s_forms_make_one_and_a_new_form_another(member, correspondence_game):
    url, game = Board.new(member).url, correspondence_game().play("aa bb").won_by(BLUE)
    for address, fields, model in [
        ("/studies/", {}, Study),
        (f"{url}copy/", {}, Study),
        (f"{game.url}commentate/", {}, Study),
        (f"{url}chapters/new/", {}, Chapter),
        (f"{url}chapters/new/", {"game": game.id}, Chapter),
        (f"{url}chapters/import/", {"text": RECORD}, Chapter),
    ]:
        for count in range(model.objects.count() + 1, model.objects.count() + 3):
            first, again = post_from_two_log_ins(member, address, **fields)
            assert (again.url, model.objects.count()) == (first.url, count), address


def test_another_file_under_the_same_id_is_no_repeat(member):
    client = browser(member)
    form = form_at(client)
    for dot in ("aa", "aa", "bb"):
        file = SimpleUploadedFile("game.sgf", RECORD.replace("aa", dot).encode())
        assert client.post("/games/import/", form | {"file": file}).status_code == 302
    assert Game.objects.count() == 2


def test_a_tokens_secret_is_shown_once_and_not_after_the_log_out(member):
    client = browser(member)
    form = form_at(client, name="Kropla", password=PASSWORD)
    assert 'value="kropki_' in client.post("/accounts/tokens/", form).text
    reloaded = client.post("/accounts/tokens/", form).text
    client.post("/accounts/logout/", form_at(client))
    resent = client.post("/accounts/tokens/", form)
    assert resent.get("Location") == "/accounts/login/?next=/accounts/tokens/"
    assert "kropki_" not in reloaded
    assert "The token Kropla has been created" in reloaded


def test_no_table_holds_a_session_cookie_but_that_of_sessions():
    client = browser()
    client.post("/accounts/signup/", form_at(client, **SIGN_UP))
    holders = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            if client.cookies["sessionid"].value in str(cursor.fetchall()):
                holders.append(table)
    assert holders == ["django_session"]


def test_every_form_that_posts_carries_an_id():
    with_a_bare_token = [
        path.name
        for path in (ROOT / "templates").rglob("*.html")
        if "{% csrf_token %}" in path.read_text()
    ]
    assert with_a_bare_token == ["tokens.html"]


@pytest.mark.parametrize("nick", ["", "*Ola"])
def test_a_repeat_that_overtakes_the_first_makes_no_second_guest(monkeypatch, nick):
    create_guest = identity.create_guest

    def after_the_repeat(*arguments):
        create_guest(*arguments)
        return create_guest(*arguments)

    monkeypatch.setattr(identity, "create_guest", after_the_repeat)
    client = browser()
    client.post("/accounts/guest/", form_at(client, nick=nick))
    assert user_of(client) == User.objects.get()
