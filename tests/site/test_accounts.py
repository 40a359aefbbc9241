import unicodedata

import pytest
from django.contrib.sessions.models import Session
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from accounts.models import User
from accounts.services import identity
from tests.support.clients import PASSWORD


def sign_up(client, nick, **fields):
    fields = {"nick": nick, "password1": PASSWORD, "password2": PASSWORD, **fields}
    return client.post("/accounts/signup/", fields)


def log_in(client, nick, password=PASSWORD, address="127.0.0.1", **fields):
    fields = {"username": nick, "password": password, **fields}
    return client.post("/accounts/login/", fields, REMOTE_ADDR=address)


def logged_in_nick(client):
    return getattr(client.get("/").context["user"], "nick", None)


def test_a_member_signs_up_logs_out_and_logs_in(client):
    assert sign_up(client, "Żółć_Gęślą-7").url == "/"
    assert logged_in_nick(client) == "Żółć_Gęślą-7"
    client.post("/accounts/logout/")
    assert logged_in_nick(client) is None
    log_in(client, unicodedata.normalize("NFD", "żÓŁĆ_gęślą-7"))
    assert logged_in_nick(client) == "Żółć_Gęślą-7"


def test_an_e_mail_address_is_kept_if_given(client):
    sign_up(client, "Ola", email="ola@example.org")
    assert User.objects.get().unconfirmed_email == "ola@example.org"


@pytest.mark.parametrize(
    ("nick", "fields", "message"),
    [
        ("*Ola", {}, "Only a guest"),
        ("＊Ola", {}, "Only a guest"),
        ("O", {}, "2 to 20"),
        ("O" * 21, {}, "2 to 20"),
        ("<b>Ola</b>", {}, "Use Latin or Cyrillic"),
        ("O  la", {}, "one space"),
        ("O\u200bla", {}, "Use Latin or Cyrillic"),
        ("Оla", {}, "Use Latin or Cyrillic"),
        ("..", {}, "Use Latin or Cyrillic"),
        ("O\0la", {}, "Null characters"),
        ("ŻANETA", {}, "taken"),
        (unicodedata.normalize("NFD", "Żaneta"), {}, "taken"),
        ("Ola", {"password2": "other"}, "differ"),
        ("Ola", {"password1": "short", "password2": "short"}, "too short"),
        ("Ola", {"email": "nowhere"}, "valid email"),
    ],
)
def test_a_bad_sign_up_says_why_and_stores_nothing(client, member, nick, fields, message):
    response = sign_up(client, nick, **fields)
    assert message in response.text
    assert "<b>Ola" not in response.text
    assert list(User.objects.all()) == [member]


def test_a_guest_gets_in_with_one_click_and_a_second_changes_nothing(client):
    client.post("/accounts/guest/")
    client.post("/accounts/guest/")
    guest = User.objects.get()
    assert (guest.nick[0], guest.is_guest, guest.has_usable_password()) == ("*", True, False)
    assert logged_in_nick(client) == guest.nick


@pytest.mark.parametrize("typed", ["Zośka", "*Zośka", " **Zośka "])
def test_a_guest_picks_a_nick(client, typed):
    client.post("/accounts/guest/", {"nick": typed})
    assert logged_in_nick(client) == "*Zośka"


def test_nobody_can_become_another_guest(client, guest):
    assert "taken" in client.post("/accounts/guest/", {"nick": "józek"}).text
    assert "wrong" in log_in(client, guest.nick, guest.password).text
    assert logged_in_nick(client) is None


def test_a_guest_who_signs_up_stays_the_same_user(client_of, guest):
    client = client_of(guest)
    sign_up(client, "Józek")
    guest.refresh_from_db()
    assert (guest.nick, guest.is_guest, logged_in_nick(client)) == ("Józek", False, "Józek")


def test_a_visit_on_a_later_day_renews_the_log_in(client_of, guest):
    client = client_of(guest)
    client.get("/")
    session = client.session
    session["renewed"] = "2000-01-01"
    session.save()
    expiry = Session.objects.get().expire_date
    assert client.get("/").cookies["sessionid"]["max-age"] == 365 * 24 * 3600
    assert Session.objects.get().expire_date > expiry


# At any moment, one of them is on another day than UTC.
@pytest.mark.parametrize("zone", ["Etc/GMT-14", "Etc/GMT+12"])
def test_the_day_of_a_visit_is_the_same_in_every_time_zone(member, zone):
    before = timezone.now().date()
    with timezone.override(zone):
        identity.record_visit(member)
        identity.create_guest()
    assert set(User.objects.values_list("seen_on", flat=True)) <= {before, timezone.now().date()}


@pytest.mark.parametrize(
    ("address", "has_left"),
    [("logout", True), ("login", True), ("signup", False), ("data", False)],
)
def test_it_is_signalled_when_a_guest_can_never_come_back(
    client_of, member, guest, address, has_left
):
    left = []

    def note(user, **_):
        left.append(user)

    identity.guest_left.connect(note)
    fields = {
        "login": {"username": member.nick, "password": PASSWORD},
        "signup": {"nick": "Józek", "password1": PASSWORD, "password2": PASSWORD},
    }.get(address, {})
    assert client_of(guest).post(f"/accounts/{address}/", fields).url == "/"
    client_of(member).post("/accounts/logout/")
    assert left == [guest] * has_left


@pytest.mark.parametrize(("nick", "is_guest"), [("*Ola", False), ("Ola", True)])
def test_the_database_lets_only_guests_have_a_star(nick, is_guest):
    with pytest.raises(IntegrityError, match="only_guests_have_a_star"):
        User.objects.create(nick=nick, is_guest=is_guest)


@pytest.mark.parametrize(
    ("asked", "given"), [("/games/", "/games/"), ("//elsewhere.example", "/"), ("lobby", "/")]
)
def test_after_logging_in_one_stays_on_the_site(client, member, asked, given):
    assert log_in(client, member.nick, next=asked).url == given


def test_wrong_passwords_hold_up_only_that_nick_at_that_address(client, member):
    sign_up(Client(), "Ola")
    statuses = [log_in(client, member.nick, "guess").status_code for _ in range(11)]
    assert statuses == [200] * 10 + [429]
    assert log_in(client, member.nick).status_code == 429
    assert log_in(Client(), "Ola").status_code == 302
    assert log_in(client, member.nick, address="127.0.0.2").status_code == 302


def test_guests_are_limited_well_above_a_classroom():
    client = Client()
    for _ in range(200):
        client.cookies.clear()
        assert client.post("/accounts/guest/").status_code == 302
    refused = Client().post("/accounts/guest/")
    assert (refused.status_code, User.objects.count()) == (429, 200)
    assert "the limit is 200 in 60 min" in refused.text
