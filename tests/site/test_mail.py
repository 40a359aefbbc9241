"""Addresses, the links that go to them, and what pages say of mail. The SMTP server is real."""

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.test import Client

from accounts.models import User
from accounts.services import mail
from tests.support.clients import PASSWORD
from tests.support.post_office import PostOffice

OLD, NEW = "old@example.org", "new@example.org"
NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "inne dobre hasło")


@pytest.fixture
def post_office(settings):
    with PostOffice() as post_office:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", post_office.port
        yield post_office


@pytest.fixture
def own(client_of, member):
    """The browser of a member whose confirmed address is OLD."""
    User.objects.filter(pk=member.pk).update(email=OLD)
    return client_of(member)


def ask_for(client, address):
    return client.post("/accounts/email/", {"email": address, "current": PASSWORD}, follow=True)


def resend(client):
    return client.post("/accounts/email/resend/", follow=True)


def sign_up(client):
    fields = {"nick": "Ola", "email": NEW, **NEW_PASSWORD}
    return client.post("/accounts/signup/", fields, follow=True).text


def forget_password(address):
    return Client().post("/accounts/password/forgotten/", {"email": address}, follow=True)


@pytest.mark.parametrize("way", ["change", "reset"])
def test_a_new_password_ends_the_request_for_an_address(client, own, post_office, way):
    ask_for(own, NEW)
    confirmation = post_office.link_for(NEW)
    page = "/accounts/password/" if way == "change" else mail.reset_path(User.objects.get())
    told = own.post(page, {"current": PASSWORD, **NEW_PASSWORD}, follow=True).text
    assert client.get(confirmation).status_code == 400
    assert User.objects.values_list("email", "unconfirmed_email").get() == (OLD, "")
    assert f"The request to use {NEW} is cancelled" in told


@pytest.mark.parametrize("between", ["third@example.org", "", OLD])
def test_a_link_does_not_revive_when_its_address_is_asked_for_again(
    client, own, post_office, between
):
    ask_for(own, NEW)
    first = post_office.link_for(NEW)
    ask_for(own, between)
    ask_for(own, NEW)
    second = post_office.link_for(NEW)
    assert [client.get(link).status_code for link in (first, second)] == [400, 302]


@pytest.mark.parametrize("address", [NEW, ""])
def test_a_reset_link_ends_when_the_member_gives_up_its_address(client, own, post_office, address):
    forget_password(OLD)
    link = post_office.link_for(OLD)
    assert client.get(link).status_code == 200
    ask_for(own, address)
    assert client.get(link).status_code == 400


def test_links_signed_by_the_first_release_work(client, member):
    User.objects.update(unconfirmed_email=NEW)
    reset = f"/accounts/password/reset/{member.pk}/{default_token_generator.make_token(member)}/"
    assert client.get(reset).status_code == 200
    client.get(f"/accounts/email/confirm/{signing.dumps([member.pk, NEW], salt='confirm e-mail')}/")
    assert User.objects.get().email == NEW


def test_the_old_address_is_told_of_a_request_a_change_and_a_removal(client, own, post_office):
    ask_for(own, NEW)
    assert "has asked to change its address" in post_office.letter_for(OLD)
    link = post_office.link_for(NEW)
    assert [client.get(link).status_code for _ in range(2)] == [302, 302]
    ask_for(own, "")
    assert "has been removed from the Kropki account Żaneta" in post_office.letter_for(NEW)
    assert "Żaneta has a new address" in post_office.letter_for(OLD)


def test_signing_up_says_that_the_address_needs_confirming(client, post_office):
    assert f"We have sent a link to {NEW}. Open it within three days" in sign_up(client)
    first = post_office.link_for(NEW)
    assert "We have sent a link" in resend(client).text
    post_office.link_for(NEW)
    assert client.get(first).status_code == 302


def test_a_refusal_by_the_mail_server_is_told_and_the_link_can_be_sent_again(
    client, client_of, member, post_office
):
    post_office.refuses = True
    changed = ask_for(client_of(member), "other@example.org").text
    assert "We have sent" not in changed
    assert ("could not be sent" in changed, "Send the link again" in changed) == (True, True)
    assert f"The link to confirm {NEW} could not be sent" in sign_up(client)
    post_office.refuses = False
    assert "We have sent a link" in resend(client).text
    client.get(post_office.link_for(NEW))
    assert User.objects.get(nick="Ola").email == NEW


def test_a_mail_server_that_hangs_holds_up_no_sign_up(client, post_office, monkeypatch):
    monkeypatch.setattr("accounts.services.outbox.MAX_WAIT_SECONDS", 0.5)
    post_office.is_answering.clear()
    assert "The mail server is not answering" in sign_up(client)
    post_office.is_answering.set()
    assert client.get(post_office.link_for(NEW)).status_code == 302


def test_the_limit_on_mail_is_told_and_ends_no_link(client, own, post_office, settings):
    settings.RATES = settings.RATES | {"mails": "1 per hour"}
    ask_for(own, NEW)
    assert f"No link was sent to confirm {NEW}" in sign_up(client)
    assert "the limit is 1 in 60 min" in resend(own).text
    assert ask_for(own, "third@example.org").status_code == 429
    assert client.get(post_office.link_for(NEW)).status_code == 302


def test_a_site_with_no_mail_says_so(client):
    assert "not set up to send mail" in client.get("/accounts/signup/").text
    assert f"{NEW} cannot be confirmed" in sign_up(client)
    assert "Send the link again" not in client.get("/accounts/email/").text
    fields = {"email": OLD, "current": NEW_PASSWORD["password1"]}
    assert "No address can be confirmed" in client.post("/accounts/email/", fields).text


def test_a_reset_is_answered_alike_for_any_address(own, post_office, settings):
    settings.RATES = settings.RATES | {"mails": "1 per hour"}
    ask_for(own, NEW)
    post_office.refuses = True
    for address in (OLD, NEW, "unknown@example.org"):
        first, second = forget_password(address), forget_password(address)
        assert ("we will try to send a link" in first.text, second.status_code) == (True, 429)
