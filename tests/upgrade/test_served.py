"""`serve` upgrades a release's database by itself."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.support.clients import PASSWORD, Person
from tests.upgrade import release
from tests.upgrade.conftest import released_site
from tests.upgrade.release import GAMES
from tests.upgrade.test_accounts import open_bartek_s_link


def give_bartek_amber_inks_and_a_new_password():
    yesterday = connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(days=1))
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE accounts_user SET sockets_closed_at = %s, preferences = %s"
            " WHERE nick = 'Bartek'",
            [yesterday, '{"palette": "amber"}'],
        )


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with released_site(tmp_path_factory.mktemp("served"), "sqlite") as site:
        site.backstage(give_bartek_amber_inks_and_a_new_password)
        with site:
            yield site


def test_a_link_that_may_be_older_than_the_password_confirms_nothing(served):
    assert served.backstage(open_bartek_s_link) == ""


def test_who_chose_inks_for_colour_blindness_keeps_the_shapes(served):
    pages = (served.backstage(release.get, "/", nick)[1] for nick in ("Bartek", "Żaneta"))
    amber, classic = (page.split("<head>")[0] for page in pages)
    assert all(f'="{each}"' in amber for each in ("amber", "mixed", "hatched"))
    assert all(f'="{each}"' in classic for each in ("dark", "solid", "filled"))


def test_a_running_game_goes_on(served):
    bartek = Person(served)
    assert bartek.post("/accounts/login/", username="Bartek", password=PASSWORD).is_redirect
    table = bartek.sit_at(GAMES["running"]["id"])
    table.move("ed")
    assert [event["dot"] for event in table.events if "dot" in event] == ["dd", "ee", "de", "ed"]
