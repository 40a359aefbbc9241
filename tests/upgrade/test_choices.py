"""What players had chosen in version 2: their sounds, and a place in the queue."""

import json

import pytest
from django.db import connection

from accounts.models import User
from games.models import Seek
from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site

SOUNDS = (
    ({"sound": "on", "move_sound": "wood", "end_sound": "wood", "chat_sound": "bell"}, "wood"),
    ({"sound": "on", "move_sound": "off", "end_sound": "off", "capture_sound": "bell"}, "bell"),
    ({"sound": "on", "move_sound": "off"}, "off"),
    ({"sound": "off", "move_sound": "bell"}, "off"),
)


def choose_and_upgrade():
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM accounts_user ORDER BY id")
        ids = [pk for (pk,) in cursor.fetchall()][: len(SOUNDS)]
        for pk, (sounds, _) in zip(ids, SOUNDS, strict=True):
            stored = json.dumps(sounds | {"volume": "30"})
            cursor.execute("UPDATE accounts_user SET preferences = %s WHERE id = %s", [stored, pk])
        cursor.execute(
            "INSERT INTO games_seek (user_id, setting, rating, since, seen_at)"
            " VALUES (%s, 'territory-30', 1620.5, 1, 2)",
            ids[:1],
        )
    release.migrate()
    preferences = (
        User.objects.filter(pk__in=ids).order_by("pk").values_list("preferences", flat=True)
    )
    return list(preferences), Seek.objects.values_list("ratings", "since").get()


@pytest.mark.parametrize("database", DATABASES)
def test_sounds_become_a_theme_and_a_wait_keeps_its_queue(tmp_path, database):
    with released_site(tmp_path, database, version=2) as site:
        preferences, seek = site.backstage(choose_and_upgrade)
    assert preferences == [{"sound": theme, "volume": "30"} for _, theme in SOUNDS]
    assert seek == ({"territory-30": 1620.5}, 1)
