"""Logged-in people, for tests that are not about the forms. Argon2 makes a sign-up slow."""

from functools import cache

from django.contrib.auth.hashers import make_password
from django.test import Client
from django.utils.crypto import get_random_string

from accounts.models import User
from accounts.services import identity
from tests.support.clients import PASSWORD, Person, fresh_nick


def new_member(server, nick=None):
    return _log_in(server, nick or fresh_nick("Żaneta"), _create_member)


def new_guest(server):
    return _log_in(server, fresh_nick("*gość"), identity.create_guest)


def _log_in(server, nick, create):
    person = Person(server)
    person.nick = nick
    session = server.backstage(_create_session, create, nick)
    for name, value in (("sessionid", session), ("csrftoken", get_random_string(32))):
        person.http.cookies.set(name, value, domain=person.http.base_url.host)
    return person


def _create_session(create, nick):
    client = Client()
    client.force_login(create(nick))
    return client.cookies["sessionid"].value


def _create_member(nick):
    return User.objects.create(nick=nick, password=_password_hash())


@cache
def _password_hash():
    return make_password(PASSWORD)
