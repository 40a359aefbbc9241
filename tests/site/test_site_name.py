"""A site that its operator has renamed."""

import json
import re

import pytest
from django.template.loader import render_to_string
from django.test import Client

from accounts.models import SiteSettings, User
from games.correspondence.tracking import warn_of_low_time
from tests.support.tasks import run_tasks

NAME = 'Klub "Żuk", Łódź'
IN_HTML = "Klub &quot;Żuk&quot;, Łódź"


@pytest.fixture(autouse=True)
def _renamed(client):
    client.get("/rules/")
    site = SiteSettings.current()
    site.name = NAME
    site.save()
    yield
    site.name = ""
    site.save()


def test_its_pages_for_errors_have_its_name_and_ask_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        pages = [render_to_string(f"{name}.html") for name in ("400", "500", "503", "overloaded")]
    pages.append(Client(enforce_csrf_checks=True).post("/accounts/login/").text)
    assert [(IN_HTML in page, "Kropki" in page) for page in pages] == [(True, False)] * 5


def test_the_offline_page_the_manifest_and_the_moderators_pages_have_it(client_of, staff):
    client = client_of(staff)
    offline = client.get("/offline/").text
    assert (f"{IN_HTML} cannot be reached" in offline, "Kropki" in offline) == (True, False)
    manifest = client.get(re.search(r'rel="manifest" href="(.*?)"', offline)[1])
    assert json.loads(manifest.content)["name"] == NAME
    assert IN_HTML in client.get("/admin/").text


def test_its_letters_come_from_that_name(smtp, correspondence_game):
    User.objects.update(email="bartek@example.org")
    warn_of_low_time(correspondence_game().play("aa").game.deadline - 1)
    run_tasks()
    [letter] = smtp.letters
    assert [each.display_name for each in letter["From"].addresses] == [NAME]
