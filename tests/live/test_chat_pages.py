"""Earlier messages, removals and read markers, over sockets."""

from django.utils import timezone

from accounts.models import User
from chat import services
from chat.models import Line
from games.play.presence import room_of
from tests.support.clients import Person


def write_lines(nick, game_id, count):
    author = User.objects.get(nick=nick)
    columns = {"chat_id": room_of(game_id), "author": author, "sent_at": timezone.now()}
    for number in range(count):
        services.store(Line(**columns, colour="blue", text=number, command=f"{game_id} {number}"))


def numbers(update):
    return [int(line["text"]) for line in update["lines"]]


def test_earlier_lines_come_a_page_at_a_time_and_go_only_when_removed(server, people, table):
    game_id, blue, _ = table()
    server.backstage(write_lines, people.blue.nick, game_id, 205)
    reader = Person(server).sit_at(game_id)
    pages = [reader.next("chat")]
    while pages[-1]["more"]:
        assert reader.ask("chat-earlier")["type"] == "ack"
        pages.append(reader.next("chat"))
    assert [*map(numbers, pages)] == [[*range(105, 205)], [*range(5, 105)], [*range(5)]]

    blue.ask("chat", text="205")
    update = reader.next("chat")
    assert (numbers(update), update["gone"], update["more"]) == ([205], [], False)
    # In a process that cannot announce it, so the server has to find it.
    server.backstage(services.remove, first_id := pages[-1]["lines"][0]["id"])
    assert reader.next("chat")["gone"] == [first_id]


def test_a_player_s_read_marker_only_moves_forward_within_the_chat(server, people, table):
    game_id, _, red = table()
    server.backstage(write_lines, people.blue.nick, game_id, 3)
    update = people.red.sit_at(game_id).next("chat")
    first, second, third = (line["id"] for line in update["lines"])
    assert update["read"] == 0
    spectator = Person.guest(server)
    for socket in (red, spectator.sit_at(game_id)):
        for line in (second, first, third + 1000):
            assert socket.ask("chat-read", line=line)["type"] == "ack"
    readers = (people.red, people.blue, spectator)
    assert [each.sit_at(game_id).next("chat")["read"] for each in readers] == [second, 0, None]
