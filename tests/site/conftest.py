from functools import partial

import pytest
from django.test import Client
from django.utils import translation

from accounts import rate_limits
from accounts.models import User
from accounts.services import identity
from tests.support.clients import PASSWORD
from tests.support.matches import Match


@pytest.fixture(autouse=True)
def _fresh_site(db, settings):
    # Argon2 is slow on purpose. The tests of the real server keep it.
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    rate_limits.limiter().storage.reset()
    # The test client leaves its last request's language active.
    with translation.override("en"):
        yield


@pytest.fixture
def member():
    return identity.sign_up("Żaneta", PASSWORD)


@pytest.fixture
def guest():
    return identity.create_guest("*Józek")


@pytest.fixture
def client_of():
    def logged_in(user):
        client = Client()
        client.force_login(user)
        return client

    return logged_in


@pytest.fixture
def other():
    return identity.sign_up("Bartek", PASSWORD)


@pytest.fixture
def staff():
    return User.objects.create_superuser("Sowa", PASSWORD)


@pytest.fixture
def match(member, guest):
    return partial(Match, member, guest)
