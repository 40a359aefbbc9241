"""The games that releases stored are packed behind a working site, and read as before."""

import pytest

from games.models import Event, Game
from games.play import recalculation
from games.play.events import load_events
from tests.support.waiting import eventually
from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site


def upgrade():
    """Returns the ids of the finished games."""
    release.migrate()
    # Or the server would do it, and so change the ratings in the records.
    while recalculation.run_part():
        pass
    return list(Game.objects.finished().played_here().values_list("pk", flat=True))


def answers(game_ids):
    return {
        game.pk: (load_events(game.pk, 0, game.seq), release.get(f"/games/{game.pk}.sgf"))
        for game in Game.objects.filter(pk__in=game_ids)
    }


def have_rows(game_ids):
    return Event.objects.filter(game__in=game_ids).exists()


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("database", DATABASES)
def test_a_server_packs_every_finished_game(tmp_path, database, version):
    with released_site(tmp_path, database, version) as site:
        game_ids = site.backstage(upgrade)
        before = site.backstage(answers, game_ids)
        assert site.backstage(have_rows, game_ids)
        with site:
            eventually(lambda: not site.backstage(have_rows, game_ids))
            assert site.backstage(answers, game_ids) == before
