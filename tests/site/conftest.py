import pytest
from django.test import Client
from django.utils import translation

from accounts import rates
from accounts.services import identity
from tests.support.clients import PASSWORD


@pytest.fixture(autouse=True)
def _fresh_site(db):
    rates.limiter.cache_clear()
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
