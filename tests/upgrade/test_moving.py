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


def comment_with_a_nul():
    from studies.models import Chapter
    from tests.support.studies import Board

    release.migrate()
    board = Board(Chapter.objects.get())
    board.do("comment", node="1", text="a\0b", was="")
    return board.file("sgf"), release.get(board.file("sgf"))


@pytest.mark.slow
def test_a_study_s_comment_with_a_nul_moves_too(tmp_path):
    with released_site(tmp_path, "sqlite", 2) as site, services.postgresql() as database:
        address, before = site.backstage(comment_with_a_nul)
        site.leave_backstage()
        moved = Server(tmp_path, DATABASE_URL=database.url, KROPKI_SECRET_KEY=release.SECRET_KEY)
        assert moved.manage("move_to_postgresql").returncode == 0
        after = moved.backstage(release.get, address)
        moved.leave_backstage()
    assert (after, "C[a\0b]" in after[1]) == (before, True)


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
