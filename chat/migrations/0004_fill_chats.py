from typing import Any

from django.db import migrations

from runtime import backfill

_KEY = """
    CASE
        WHEN game_id IS NOT NULL THEN 'game-' || game_id
        WHEN substr(room, 1, 6) = 'event-' THEN 'tournament-' || substr(room, 7)
        WHEN room = '' THEN 'lobby'
        ELSE room
    END
"""
_CREATE_CHATS = f"INSERT INTO chat_chat (key, revision) SELECT DISTINCT {_KEY}, 0 FROM chat_line"
_MOVE_LINES = f"UPDATE chat_line SET chat_id = {_KEY}"
# Or the players would be shown old lines as unread.
_MARK_AS_READ = """
    INSERT INTO chat_member (chat_id, user_id, read_up_to)
    SELECT chat_id, user_id, MAX(line.id)
    FROM chat_line line JOIN games_seat seat ON seat.game_id = line.game_id
    WHERE user_id IS NOT NULL
    GROUP BY chat_id, user_id ORDER BY chat_id, user_id
"""


@backfill.rewriting("chat_chat", "chat_line", "chat_member")
def fill_chats(apps: Any, schema_editor: Any) -> None:
    for sql in (_CREATE_CHATS, _MOVE_LINES, _MARK_AS_READ):
        schema_editor.execute(sql)


class Migration(migrations.Migration):
    dependencies = [("chat", "0003_chats_and_members")]

    operations = [migrations.RunPython(fill_chats)]
