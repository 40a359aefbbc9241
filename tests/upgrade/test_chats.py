"""Each stored line is in the chat of the page that it was written on."""

import pytest
from django.db import connection

from chat.models import Line, Member
from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site

GAME = release.answers_of(2)["games"]["rated"]["id"]
KEYS = {
    (None, ""): "lobby",
    (GAME, ""): f"game-{GAME}",
    (None, "event-Cup"): "tournament-Cup",
    (None, "pair-7"): "pair-7",
}
COLUMNS = "id", "author_id", "colour", "text", "command", "is_removed"


def write_in_every_room_and_migrate():
    insert = (
        "INSERT INTO chat_line (game_id, room, text, command, colour, is_removed, author_id,"
        " sent_at, changed_at) SELECT %s, %s, %s, %s, '', false, MIN(id), MIN(joined_at),"
        " MIN(joined_at) FROM accounts_user"
    )
    with connection.cursor() as cursor:
        for place, key in KEYS.items():
            cursor.execute(insert, [*place, f"in {key}", key])
        cursor.execute(f"SELECT {', '.join(COLUMNS)} FROM chat_line ORDER BY id")
        before = cursor.fetchall()
    release.migrate()
    assert list(Line.objects.order_by("id").values_list(*COLUMNS)) == before
    last = Line.objects.filter(chat=f"game-{GAME}").latest("id").pk
    markers = Member.objects.filter(chat=f"game-{GAME}").values_list("read_up_to", flat=True)
    assert list(markers) == [last, last]
    return dict(Line.objects.values_list("text", "chat"))


@pytest.mark.parametrize("database", DATABASES)
def test_lines_keep_their_place_and_are_not_unread(tmp_path, database):
    with released_site(tmp_path, database, 2) as site:
        chats = site.backstage(write_in_every_room_and_migrate)
    assert [chats[f"in {key}"] for key in KEYS.values()] == list(KEYS.values())
