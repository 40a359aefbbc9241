"""Addresses, the links that go to them, and what pages say of mail. The SMTP server is real."""

import re
from unittest.mock import Mock

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import translation
from django.utils.translation import gettext
from django_tasks_db.models import DBTaskResult

from accounts.links import reset_path
from accounts.models import User
from runtime.task_dispatcher import MAX_ATTEMPTS
from tests.support.clients import PASSWORD
from tests.support.tasks import run_tasks

OLD, NEW = "old@example.org", "new@example.org"
NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "inne dobre hasło")


@pytest.fixture
def own(client_of, member):
    """The browser of a member whose confirmed address is OLD."""
    User.objects.filter(pk=member.pk).update(email=OLD)
    return client_of(member)


def post(client, path, fields=None, *, deliver=True, **options):
    response = client.post(path, fields, follow=True, **options)
    if deliver:
        run_tasks()
    return response


def ask_for(client, address, **options):
    return post(client, "/accounts/email/", {"email": address, "current": PASSWORD}, **options)


def resend(client, **options):
    return post(client, "/accounts/email/resend/", **options)


def sign_up(client, **options):
    fields = {"nick": "Ola", "email": NEW, **NEW_PASSWORD}
    return post(client, "/accounts/signup/", fields, **options).text


def forget_password(address, **options):
    return post(Client(), "/accounts/password/forgotten/", {"email": address}, **options)


def stored_tasks():
    return str(list(DBTaskResult.objects.values()))


@pytest.mark.parametrize("way", ["change", "reset"])
def test_a_new_password_ends_the_request_for_an_address(client, own, smtp, way):
    ask_for(own, NEW)
    confirmation = smtp.link_for(NEW)
    page = "/accounts/password/" if way == "change" else reset_path(User.objects.get())
    current = {"current": PASSWORD} if way == "change" else {}
    told = own.post(page, current | NEW_PASSWORD, follow=True).text
    assert client.get(confirmation).status_code == 400
    assert User.objects.values_list("email", "unconfirmed_email").get() == (OLD, "")
    assert f"The request to use {NEW} is cancelled" in told


@pytest.mark.parametrize("between", ["third@example.org", "", OLD])
def test_a_link_does_not_revive_when_its_address_is_asked_for_again(client, own, smtp, between):
    ask_for(own, NEW)
    first = smtp.link_for(NEW)
    ask_for(own, between)
    ask_for(own, NEW)
    second = smtp.link_for(NEW)
    assert [client.get(link).status_code for link in (first, second)] == [400, 302]


@pytest.mark.parametrize("address", [NEW, ""])
def test_a_reset_link_ends_when_the_member_gives_up_its_address(client, own, smtp, address):
    forget_password(OLD)
    link = smtp.link_for(OLD)
    assert client.get(link).status_code == 200
    ask_for(own, address)
    assert client.get(link).status_code == 400


def test_the_old_address_is_told_of_a_request_a_change_and_a_removal(client, own, smtp):
    ask_for(own, NEW)
    assert "has asked to change its address" in smtp.letter_for(OLD)
    link = smtp.link_for(NEW)
    assert [client.get(link).status_code for _ in range(2)] == [302, 302]
    run_tasks()
    ask_for(own, "")
    assert "has been removed from the Kropki account Żaneta" in smtp.letter_for(NEW)
    assert "Żaneta has a new address" in smtp.letter_for(OLD)


def test_only_the_latest_address_can_be_confirmed(client, own, smtp):
    ask_for(own, "first@example.org")
    ask_for(own, "New@example.org")
    links = [smtp.link_for(f"{name}@example.org") for name in ("first", "New")]
    assert User.objects.get().email == OLD
    assert [client.get(link).status_code for link in links] == [400, 302]
    assert User.objects.get().email == NEW


def test_signing_up_says_that_the_link_waits_and_then_that_it_went(client, smtp):
    assert f"The link to confirm {NEW} is waiting to be sent" in sign_up(client, deliver=False)
    assert "The link is waiting to be sent" in client.get("/accounts/email/").text
    run_tasks()
    assert "The link has been sent" in client.get("/accounts/email/").text
    first = smtp.link_for(NEW)
    assert "has been sent" not in resend(client).text
    smtp.link_for(NEW)
    assert client.get(first).status_code == 302


def test_a_refused_letter_is_tried_again(client, smtp):
    smtp.refuses = True
    sign_up(client)
    assert "We are still trying" in client.get("/accounts/email/").text
    smtp.refuses = False
    run_tasks()
    client.get(smtp.link_for(NEW))
    assert User.objects.get().email == NEW


def test_a_letter_that_is_given_up_is_told_and_can_be_sent_again(client, smtp):
    smtp.refuses = True
    sign_up(client, deliver=False)
    for _ in range(MAX_ATTEMPTS):
        run_tasks()
    assert "we have stopped trying" in client.get("/accounts/email/").text
    smtp.refuses = False
    resend(client)
    assert client.get(smtp.link_for(NEW)).status_code == 302


def test_a_link_that_is_asked_for_again_while_it_waits_is_sent_once(client, smtp):
    sign_up(client, deliver=False)
    resend(client)
    assert len(smtp.letters) == 1


@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/email/"])
def test_nothing_changes_if_its_letter_cannot_be_queued(client, own, smtp, monkeypatch, path):
    monkeypatch.setattr(DBTaskResult, "save", Mock(side_effect=LookupError))
    before = list(User.objects.values("nick", "unconfirmed_email", "link_generation"))
    fields = {"current": PASSWORD} if "email" in path else {"nick": "Ola", **NEW_PASSWORD}
    with pytest.raises(LookupError):
        (own if "email" in path else client).post(path, fields | {"email": NEW})
    assert list(User.objects.values(*before[0])) == before


def test_no_link_is_stored_and_no_link_or_address_is_logged(own, smtp, caplog):
    # The first is the mail server's own log.
    caplog.set_level("ERROR", "mail.log")
    caplog.set_level("DEBUG")
    smtp.refuses = True
    ask_for(own, NEW, deliver=False)
    forget_password(OLD)
    stored = stored_tasks()
    assert (DBTaskResult.objects.count(), caplog.text.count("451 Not today")) == (3, 3)
    assert not re.search(r"/reset/|/confirm/|\w+-[0-9a-f]{32}", stored + caplog.text)
    assert "example.org" not in caplog.text


def test_letters_are_in_the_member_s_language_or_else_in_that_of_their_request(own, smtp):
    in_polish = {"headers": {"Accept-Language": "pl"}}
    forget_password(OLD, **in_polish)
    forget_password(OLD)
    User.objects.update(language="uk")
    forget_password(OLD, **in_polish)
    for letter, language in zip(smtp.letters, ("pl", "en", "uk"), strict=True):
        with translation.override(language):
            # A long header is folded after its name.
            assert letter["Subject"].strip() == gettext("A new password for %(site_name)s") % {
                "site_name": "Kropki"
            }
        assert ("did not ask" in letter.get_content()) == (language == "en")


@pytest.mark.parametrize("meanwhile", ["new password", "removal", "deletion"])
def test_a_waiting_link_is_not_sent_once_it_is_revoked(own, smtp, meanwhile):
    ask_for(own, NEW, deliver=False)
    forget_password(OLD, deliver=False)
    path = {"new password": "password", "removal": "email", "deletion": "data"}[meanwhile]
    new = NEW_PASSWORD if path == "password" else {}
    own.post(f"/accounts/{path}/", {"current": PASSWORD, **new})
    assert (OLD in stored_tasks()) == (meanwhile != "deletion")
    run_tasks()
    assert [letter for letter in smtp.letters if "http" in letter.get_content()] == []
    assert bool(smtp.letters) == (meanwhile != "deletion")


def test_a_waiting_reset_is_not_sent_after_a_ban(own, smtp):
    forget_password(OLD, deliver=False)
    User.objects.update(is_banned=True)
    run_tasks()
    assert smtp.letters == []


def test_a_reset_tells_nothing_and_its_link_works_once(client, own, other, smtp):
    User.objects.filter(pk=other.pk).update(unconfirmed_email=NEW)
    addresses = ("unknown@example.org", NEW, OLD.upper())
    pages = [forget_password(address, deliver=False).text for address in addresses]
    assert len({re.sub(r'value="[\w-]{22,64}"', "", page) for page in pages}) == 1
    assert (DBTaskResult.objects.count(), "example.org" in stored_tasks()) == (3, False)
    run_tasks()
    link = smtp.link_for(OLD)
    assert smtp.letters == []
    assert "differ" in client.post(link, NEW_PASSWORD | {"password2": "other"}).text
    assert "Żaneta" in own.get(link).text
    assert not any("_password_reset_token" in each.get_decoded() for each in Session.objects.all())
    assert client.post(link, NEW_PASSWORD).url == "/"
    assert client.get("/accounts/data/").status_code == 200
    assert Client().get(link).status_code == 400


@pytest.mark.parametrize(
    "tail", ["{pk}/set-password", "{pk}/x-y", "0/{token}", "9" * 30 + "/{token}"]
)
def test_a_damaged_reset_link_changes_nothing(client, member, tail):
    tail = tail.format(pk=member.pk, token=default_token_generator.make_token(member))
    answer = client.post(f"/accounts/password/reset/{tail}/", NEW_PASSWORD)
    assert (answer.status_code, "out of date" in answer.text) == (400, True)
    assert User.objects.get().check_password(PASSWORD)


def test_the_limit_on_mail_is_told_and_ends_no_link(client, own, smtp, settings):
    settings.RATES = settings.RATES | {"mails": "1 per hour"}
    ask_for(own, NEW)
    assert f"No link was sent to confirm {NEW}" in sign_up(client)
    assert "the limit is 1 in 60 min" in resend(own).text
    assert ask_for(own, "third@example.org").status_code == 429
    assert client.get(smtp.link_for(NEW)).status_code == 302


def test_a_site_with_no_mail_says_so(client):
    assert "not set up to send mail" in client.get("/accounts/signup/").text
    assert f"{NEW} cannot be confirmed" in sign_up(client, deliver=False)
    assert not DBTaskResult.objects.exists()
    assert "Send the link again" not in client.get("/accounts/email/").text
    fields = {"email": OLD, "current": NEW_PASSWORD["password1"]}
    assert "No address can be confirmed" in client.post("/accounts/email/", fields).text


def test_a_reset_is_answered_alike_for_any_address(own, smtp, settings):
    settings.RATES = settings.RATES | {"mails": "1 per hour"}
    ask_for(own, NEW)
    smtp.refuses = True
    for address in (OLD, NEW, "unknown@example.org"):
        first, second = forget_password(address), forget_password(address)
        assert ("we will try to send a link" in first.text, second.status_code) == (True, 429)
