"""`serve` upgrades a release's database by itself."""

import pytest
from django.db import connection

from tests.support.clients import PASSWORD, Person
from tests.upgrade import release
from tests.upgrade.conftest import released_site
from tests.upgrade.release import GAMES


def give_bartek_amber_inks():
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE accounts_user SET preferences = %s WHERE nick = 'Bartek'",
            ['{"palette": "amber"}'],
        )


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with released_site(tmp_path_factory.mktemp("served"), "sqlite") as site:
        site.backstage(give_bartek_amber_inks)
        with site:
            yield site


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
