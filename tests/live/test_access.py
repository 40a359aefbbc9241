"""Who may send each socket command. tests/support/access_table.py has the addresses."""

from games.play import commands
from tests.support import backstage, users
from tests.support.api import Program
from tests.support.clients import Person

ROLES = ("visitor", "guest", "member", "player", "banned", "staff")
NO = "not-a-player"


def players_only(answer):
    return [NO, NO, NO, answer, NO, NO]


# In the order in which they are sent, with the answer for each role in turn.
COMMANDS = {
    "chat": ({"text": "hej"}, ["chat-needs-nick", "ack", "ack", "ack", "chat-needs-nick", "ack"]),
    "preview": ({"kind": "stop"}, players_only("preview")),
    "move": ({"position": 0, "move": "aa"}, players_only("ack")),
    "give-time": ({}, players_only("ack")),
    "offer": ({"kind": "draw"}, players_only("ack")),
    "accept": ({"offer": 3}, players_only("own-offer")),
    "decline": ({"offer": 3}, players_only("ack")),
    "claim": ({}, players_only("opponent-not-gone")),
    "stop": ({}, players_only("ack")),
    "abort": ({}, players_only("after-stop")),
    "resign": ({}, players_only("ack")),
}


def test_the_table_has_every_command():
    assert {kind.model_fields["type"].default for kind in commands.REQUESTS} == COMMANDS.keys()


def test_each_role_gets_what_the_table_says(server):
    people = {role: Person.member(server) for role in ROLES[2:]}
    people |= {"visitor": Person(server), "guest": Person.guest(server)}
    game_id = people["player"].start_game(Person.guest(server), variant="no-territory")
    server.backstage(backstage.ban, people["banned"].nick)
    server.backstage(backstage.make_staff, people["staff"].nick)
    sockets = [people[role].sit_at(game_id) for role in ROLES]
    lobby = people["player"].connect("/ws/lobby/")
    for kind, (fields, expected) in COMMANDS.items():
        answers = [socket.ask(kind, **fields) for socket in sockets]
        assert [answer.get("reason", answer["type"]) for answer in answers] == expected, kind
        assert lobby.ask(kind, **fields).get("reason") == (
            None if kind == "chat" else "bad-message"
        )


def test_a_token_needs_the_scope_and_the_seat_on_the_socket_and_over_http(server):
    player = users.new_member(server)
    callers = [Program.of(player, "read"), Program.of(player, "organise"), Program.new(server)]
    seated = Program.of(player)
    games = [seated.start_game(Program.new(server), variant="no-territory") for _ in range(2)]
    sockets = [caller.sit_at(games[0]) for caller in (*callers, seated)]
    news = seated.follow_news()
    for kind, (fields, (_, _, watcher, own, *_)) in COMMANDS.items():
        on_socket = [socket.ask(kind, **fields) for socket in sockets]
        by_http = [each.command(games[1], kind, **fields).json() for each in (*callers, seated)]
        for answers in (on_socket, by_http):
            found = [answer.get("reason", answer["type"]) for answer in answers]
            assert found == ["missing-scope", "missing-scope", watcher, own], kind
        assert news.ask(kind, **fields)["reason"] == "bad-message"
