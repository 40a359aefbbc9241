"""How fast a long conversation opens."""

import time

from benchmarks.common import report_pairs, time_call
from benchmarks.servers import run_on_each_database, scratch_server

TARGET = 1.2
LONG_CONVERSATION, SHORT_CONVERSATION, OPENINGS = 100_000, 100, 101


def opening(database: str) -> bool:
    """Opening is the page, and then the first lines on its socket."""
    from django.db import connection

    from tests.support import users

    with scratch_server() as server:
        reader = users.new_member(server)
        nicks = [_converse(reader.nick, lines) for lines in (LONG_CONVERSATION, SHORT_CONVERSATION)]
        if connection.vendor == "postgresql":
            # As autovacuum does within a minute. With no statistics, it sorts all the lines.
            connection.cursor().execute("ANALYZE")

        def open_conversation(nick: str) -> None:
            reader.http.get(f"/messages/{nick}/").raise_for_status()
            socket = reader.connect(f"/ws/messages/{nick}/")
            socket.next("chat")
            socket.close()

        def seconds(nick: str) -> float:
            # A room rests after each refresh, and that wait is no part of opening.
            time.sleep(0.15)
            return time_call(lambda: open_conversation(nick))

        pairs = [[*map(seconds, nicks)] for _ in range(OPENINGS)]
    lengths = f"{LONG_CONVERSATION:,} lines against {SHORT_CONVERSATION}"
    return report_pairs(f"{database}: opening a conversation of {lengths}", pairs, TARGET)


def _converse(nick: str, length: int) -> str:
    """Returns the nick of a new member who has exchanged so many messages with this one."""
    from django.utils import timezone

    from accounts.models import User
    from chat.models import Line, conversation_key
    from tests.support.chat import post_line

    people = User.objects.get(nick=nick), User.objects.create(nick=f"lines{length}")
    key, now = conversation_key(*(each.pk for each in people)), timezone.now()
    post_line(people[0].pk, key, "First")
    lines = (
        Line(
            chat_id=key,
            author=people[number % 2],
            text=f"Message {number}",
            command=f"{length} {number}",
            sent_at=now,
        )
        for number in range(length - 2)
    )
    Line.objects.bulk_create(lines, 5000)
    post_line(people[1].pk, key, "Last")
    return people[1].nick


if __name__ == "__main__":
    run_on_each_database(opening)
