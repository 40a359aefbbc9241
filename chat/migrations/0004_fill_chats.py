from typing import Any

from django.db import migrations
from django.db.models import Max


def key_of(game_id: str | None, room: str) -> str:
    if game_id:
        return f"game-{game_id}"
    if room.startswith("event-"):
        return f"tournament-{room.removeprefix('event-')}"
    return room or "lobby"


def fill_chats(apps: Any, schema_editor: object) -> None:
    chats, lines, members = (
        apps.get_model("chat", name).objects for name in ("Chat", "Line", "Member")
    )
    seats = apps.get_model("games", "Seat").objects.filter(user__isnull=False)
    for game_id, room, last in list(lines.values_list("game", "room").annotate(Max("pk"))):
        chat = chats.create(key=key_of(game_id, room))
        lines.filter(game=game_id, room=room).update(chat=chat)
        if game_id:
            # Or the players would be shown old lines as unread.
            members.bulk_create(
                members.model(chat=chat, user_id=user_id, read_up_to=last)
                for user_id in set(seats.filter(game=game_id).values_list("user", flat=True))
            )


class Migration(migrations.Migration):
    dependencies = [("chat", "0003_chats_and_members")]

    operations = [migrations.RunPython(fill_chats)]
