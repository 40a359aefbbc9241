"""Each stored game gets the source that its data shows."""

import pytest
from django.db import connection

from games.models import Game
from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site

GAMES = {name: game["id"] for name, game in release.answers_of(2)["games"].items()}
INVITATIONS = release.answers_of(2)["invitations"]
EXPECTED = {
    "rated": "invitation",
    "reviewed": "rematch",
    "lost on time": "pairing",
    # The queue gives none of these, though their invitations are gone.
    "rated and private": "invitation",
    "by correspondence": "invitation",
    # Its invitation may have gone with the account.
    "of a deleted account": "invitation",
    "against the computer": "computer",
    "imported": "import",
}


def accept_two_invitations_and_migrate():
    accept = (
        "UPDATE games_invitation SET status = 'accepted', game_id = %s, rematch_of_id = %s"
        " WHERE id = %s"
    )
    with connection.cursor() as cursor:
        cursor.execute(accept, [GAMES["rated"], None, INVITATIONS["for anyone"]])
        rematch = INVITATIONS["private, for anyone"]
        cursor.execute(accept, [GAMES["reviewed"], GAMES["rated"], rematch])
    release.migrate()
    in_tournaments = Game.objects.filter(pairing__isnull=False).values_list("source", flat=True)
    return dict(Game.objects.values_list("pk", "source")), set(in_tournaments)


@pytest.mark.parametrize("database", DATABASES)
def test_each_game_gets_its_source(tmp_path, database):
    with released_site(tmp_path, database, 2) as site:
        sources, in_tournaments = site.backstage(accept_two_invitations_and_migrate)
    assert {name: sources[GAMES[name]] for name in EXPECTED} == EXPECTED
    assert in_tournaments == {"tournament"}
