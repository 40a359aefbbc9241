from datetime import timedelta
from functools import partial

import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import timezone, translation

from accounts import rate_limits
from accounts.models import User
from accounts.services import identity, mail
from kropki.clock import TimeControl
from notifications.tasks import queue_due_digests
from tests.support import private_world
from tests.support.clients import PASSWORD
from tests.support.matches import Match
from tests.support.smtp import SmtpServer
from tests.support.tasks import run_tasks
from tests.support.tournaments import Cup


@pytest.fixture(autouse=True)
def _fresh_site(db, settings):
    # Argon2 is slow on purpose. The tests of the real server keep it.
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    rate_limits.forget_tries()
    cache.clear()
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


@pytest.fixture
def smtp(settings, monkeypatch):
    # No queue runs beside these pages. tests/operating/test_mail.py has one.
    monkeypatch.setattr(mail, "MAX_WAIT_SECONDS", 0)
    with SmtpServer() as smtp:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
        yield smtp


@pytest.fixture
def correspondence_game(member, other):
    """Starts a correspondence game, with Żaneta as Blue and Bartek as Red."""
    return lambda days=3, **terms: Match(
        member, other, control=TimeControl.correspondence(days), **terms
    )


@pytest.fixture
def tournament(member):
    """Makes a tournament that Żaneta organises."""
    return partial(Cup, member)


@pytest.fixture
def world(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return private_world.build()


@pytest.fixture
def mailed(smtp, other):
    """Gives Bartek an address. Call it for the letters that are due by then."""
    User.objects.filter(pk=other.pk).update(email="bartek@example.org")

    def letters(in_time=timedelta()):
        queue_due_digests(timezone.now() + in_time)
        run_tasks()
        taken, smtp.letters = smtp.letters, []
        return taken

    return letters
