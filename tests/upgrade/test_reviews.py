"""A review that an earlier computer made is dropped, and made again when it is asked for."""

import json

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.upgrade import release
from tests.upgrade.conftest import released_site

GAME_ID = release.GAMES["counted"]["id"]


def store_a_finished_review():
    losses = [(5, 16.2, 1.0, "fj"), *[(7, 0, 0, "aa")] * 11]
    state = MigrationExecutor(connection).loader.project_state(("studies", "0001_initial"))
    reviews = state.apps.get_model("studies.Review").objects
    reviews.create(game_id=GAME_ID, estimates=[[1.5, 0.2]] * 3, losses=losses)


def ask_for_the_review():
    return release.browser().post(f"/games/{GAME_ID}/review/", {}, "application/json").text


def test_a_review_of_the_first_release_starts_anew(tmp_path):
    with released_site(tmp_path, "sqlite") as site:
        site.backstage(store_a_finished_review)
        site.backstage(release.migrate)
        review = json.loads(site.backstage(ask_for_the_review))
    assert (review["type"], review["done"]) == ("progress", 0)
