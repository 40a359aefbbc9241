"""Scenarios of presence and private messages, for one server or for two."""

import re
from contextlib import ExitStack, closing
from functools import partial

from tests.support import users
from tests.support.api import Program
from tests.support.clients import PASSWORD, Person, play
from tests.support.waiting import eventually

PRIVACY = {
    "who_may_write": "members",
    "who_may_invite": "everyone",
    "from_hour": 0,
    "until_hour": 0,
}


def unread_counts(page):
    """The header's count of unread messages, and that of each row of the list that has one."""
    [total] = re.findall(r'id="unread-messages">(\d*)<', page)
    return int(total or 0), [*map(int, re.findall(r"Unread: </span>(\d+)", page))]


def until_online(socket, *nicks):
    """Waits until these are the only ones online among the nicks that the socket has named."""
    socket.next("online", nicks=sorted(nicks))


def counts_agree_after_a_block_and_a_deletion(here, there):
    reader = users.new_member(here)
    blocked, leaver, friend = (users.new_member(there) for _ in range(3))
    devices = [reader, reader.on_another_device(there)]
    with ExitStack() as stack:
        pages = [
            stack.enter_context(closing(each.connect("/ws/lobby/?page=/rules/")))
            for each in devices
        ]

        def expect(total, rows):
            for device, page in zip(devices, pages, strict=True):
                page.next("lobby", unread_messages=total)
                assert unread_counts(device.http.get("/messages/").text) == (total, rows)
                assert device.http.get("/inbox/").text.count("sent you a message") == len(rows)

        for sender, messages in ((blocked, 4), (leaver, 2), (friend, 1)):
            for _ in range(messages):
                assert sender.post(f"/messages/{reader.nick}/", text="hej").is_redirect
        expect(7, [1, 2, 4])
        for page in pages:
            page.forget("lobby")
        reader.post(f"/players/{blocked.nick}/tie/", tie="block")
        expect(3, [1, 2])
        assert leaver.post("/accounts/data/", current=PASSWORD).is_redirect
        expect(1, [1])

        chat = stack.enter_context(closing(reader.connect(f"/ws/messages/{friend.nick}/")))
        theirs = stack.enter_context(closing(friend.connect(f"/ws/messages/{reader.nick}/")))
        chat.next("chat")
        assert theirs.ask("chat", text="zagramy?")["type"] == "ack"
        [line] = chat.next("chat")["lines"]
        expect(2, [2])
        chat.ask("chat-read", line=line["id"])
        expect(0, [])


def _tellers(viewer, program, player, addresses, game_id):
    """Yields the places that say that the player is online, or name their game."""
    profile = f"/players/{player.nick}/"
    rival, link, watched, slow = addresses
    paths = "/", "/watch/", "/players/", profile, f"{profile}card/", rival, f"{rival}card/", link
    pages = {path: viewer.http.get(path).text for path in paths}
    pages |= {f"/api{path}": str(program.read(path[:-1])) for path in (profile, rival, link)}
    for path in ("/", "/watch/"):
        with closing(viewer.connect(f"/ws/lobby/?page={path}")) as socket:
            view = socket.next("lobby")
        pages[f"socket of {path}"] = str(view)
        yield from (name for name in ("players", "settings") if player.nick in view.get(name, ""))
    marked = f'online" data-player="{player.nick}"'
    yield from (name for name, text in pages.items() if game_id in text or marked in text)
    for path in (profile, f"{profile}card/"):
        if re.search(">Online<|Last visit", pages[path]):
            yield f"state on {path}"
    if program.read(profile[:-1])["online"]:
        yield "online"
    for table in (watched, slow):
        with closing(viewer.sit_at(table)) as socket:
            presence = socket.next("presence")
        if player.nick in presence["watchers"] or presence["blue"]:
            yield table


def nothing_tells_of_a_concealed_player(here, there, how):
    viewer, (player, opponent) = users.new_member(here), (users.new_member(there) for _ in range(2))
    program = Program.of(viewer)
    watched = users.new_member(there).start_game(users.new_member(there), clock="none")
    slow = player.start_game(viewer, clock="days")
    link = opponent.invite(colour="blue", clock="none")
    game_id = player.post(link).headers["location"].split("/")[2]
    viewer.post(f"/players/{player.nick}/tie/", tie="follow")
    addresses = f"/players/{opponent.nick}/", link, watched, slow
    tellers = partial(_tellers, viewer, program, player, addresses, game_id)
    with ExitStack() as stack:

        def opened(socket):
            return stack.enter_context(closing(socket))

        play(opened(opponent.sit_at(game_id)), opened(player.sit_at(game_id)), ["aa", "bb"])
        opened(player.sit_at(watched)), opened(player.sit_at(slow))
        player.post("/pairing/", setting="old-standard")
        opened(player.connect("/ws/lobby/?page=/pairing/&setting=old-standard"))
        stack.callback(player.post, "/pairing/cancel/")
        nicks = opened(viewer.connect("/ws/lobby/?page=/rules/"))
        nicks.ask("nicks", nicks=[player.nick, opponent.nick])

        until_online(nicks, player.nick, opponent.nick)
        # Each of the places is seen to tell, so that its silence means something.
        eventually(lambda: len(set(tellers())) == 20)
        nicks.forget("online")
        if how == "hides":
            assert player.post("/accounts/privacy/", hides_presence="on", **PRIVACY).is_redirect
        else:
            player.post(f"/players/{viewer.nick}/tie/", tie="block")
        until_online(nicks, opponent.nick)
        eventually(lambda: not set(tellers()))
        to_a_stranger = Person(here).http.get(f"/api/players/{player.nick}").json()
        expected = (False, None) if how == "hides" else (True, game_id)
        assert (to_a_stranger["online"], to_a_stranger["playing"]) == expected
