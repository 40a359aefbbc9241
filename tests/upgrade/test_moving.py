"""A site that is a release behind moves from SQLite to PostgreSQL with every value."""

import pytest
from django.apps import apps

from tests.support import services
from tests.support.server import Server
from tests.upgrade import release
from tests.upgrade.conftest import released_site


def all_values():
    models = apps.get_models(include_auto_created=True)
    return {
        model._meta.label: {
            row[0]: row for row in model._base_manager.values_list("pk", *columns_of(model))
        }
        for model in models
    }


def columns_of(model):
    return [field.attname for field in model._meta.concrete_fields]


@pytest.mark.slow
def test_the_released_site_moves_whole(tmp_path):
    with released_site(tmp_path, "sqlite", 2) as site, services.postgresql() as database:
        moved = Server(tmp_path, DATABASE_URL=database.url, KROPKI_SECRET_KEY=release.SECRET_KEY)
        run = moved.manage("move_to_postgresql")
        assert (run.returncode, "Upgraded the database" in run.stderr) == (0, True)
        values = moved.backstage(all_values)
        moved.leave_backstage()
        site.backstage(release.migrate)
        expected = site.backstage(all_values)
    # Django numbers these in no fixed order.
    for label in ("auth.Permission", "contenttypes.ContentType"):
        assert len(values.pop(label)) == len(expected.pop(label))
    assert values == expected
