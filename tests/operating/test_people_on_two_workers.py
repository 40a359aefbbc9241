"""What one person does on one worker holds for everyone on the other."""

from functools import partial

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import backstage, friends, studies, users
from tests.support.api import Program
from tests.support.clients import PASSWORD, Person, play
from tests.support.tournaments import made_by, next_game
from tests.support.waiting import at_once, eventually


@pytest.fixture
def here(site):
    return Person.member(site.one)


@pytest.fixture
def there(site):
    return users.new_member(site.other)


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("never")
    return closed.value.rcvd.code


def until_shown(lobby, section, is_right):
    """Reads the lobby's updates until that section is right."""
    while (markup := lobby.next("lobby").get(section)) is None or not is_right(markup):
        pass
    return markup


def running_game(blue, red):
    game_id = blue.start_game(red)
    sockets = blue.sit_at(game_id), red.sit_at(game_id)
    play(*sockets, ["aa", "bb"])
    return game_id, *sockets


def test_a_ban_closes_the_sockets_on_both_workers_and_ends_the_game(site, here, there):
    _, blue, red = running_game(here, there)
    lobby = here.on_another_device(site.other).connect("/ws/lobby/")
    lobby.next("lobby")
    site.other.backstage(backstage.ban, here.nick)
    assert (close_code(blue), close_code(lobby)) == (4401, 4401)
    assert red.next("event", kind="end")["cause"] == {"reason": "banned", "colour": "blue"}


def test_deleting_an_account_closes_its_sockets_on_the_other_worker(site, here, there):
    _, blue, red = running_game(here, there)
    answer = here.on_another_device(site.other).post("/accounts/data/", current=PASSWORD)
    assert answer.is_redirect, answer.text
    assert close_code(blue) == 4401
    assert red.next("event", kind="end")["cause"]["reason"] == "account-deleted"
    until_shown(there.connect("/ws/lobby/"), "players", lambda shown: here.nick not in shown)


@pytest.mark.parametrize("reader_is_on", [pytest.param("one", marks=pytest.mark.slow), "other"])
def test_follows_and_blocks_hold_on_the_leader_and_on_its_peer(site, reader_is_on):
    near, far = (site.one, site.other)[:: 1 if reader_is_on == "one" else -1]
    reader, member, guest = users.new_member(near), users.new_member(far), Person.guest(far)
    elsewhere = [each.connect("/ws/lobby/") for each in (member, guest)]
    invitation, lobby = member.invite(), reader.connect("/ws/lobby/")
    until_shown(lobby, "invitations", lambda shown: invitation in shown)

    later = guest.invite()
    reader.post(f"/players/{guest.nick}/tie/", tie="follow")
    until_shown(lobby, "invitations", lambda shown: 0 <= shown.find(later) < shown.find(invitation))

    reader.post(f"/players/{member.nick}/tie/", tie="block")
    until_shown(lobby, "invitations", lambda shown: invitation not in shown)
    assert invitation not in reader.http.get("/").text
    assert member.post("/invitations/new/", opponent=reader.nick).status_code == 409
    elsewhere[0].ask("chat", text=f"from {member.nick}")
    elsewhere[1].ask("chat", text=f"from {guest.nick}")
    heard = []
    while f"from {guest.nick}" not in heard:
        heard += [line["text"] for line in lobby.next("chat")["lines"]]
    assert f"from {member.nick}" not in heard

    elsewhere[1].close()
    until_shown(lobby, "players", lambda shown: guest.nick not in shown)


def test_the_lobby_shows_both_workers_visitors_without_redis_and_after_its_restart(site):
    people = users.new_member(site.one), users.new_member(site.other)
    lobbies = [each.connect("/ws/lobby/") for each in people]
    for change in (site.redis.stop, site.redis.start):
        change()
        newcomers = users.new_member(site.other), users.new_member(site.one)
        for lobby, newcomer in zip(lobbies, newcomers, strict=True):
            socket = newcomer.connect("/ws/lobby/")
            lobby.ask("nicks", nicks=[newcomer.nick])
            until_shown(lobby, "players", lambda shown, it=newcomer: it.nick in shown)
            friends.until_online(lobby, newcomer.nick)
            socket.close()


def test_of_many_who_accept_at_once_on_two_workers_one_gets_the_game(site, there):
    invitation = there.invite()
    rivals = [users.new_member(server) for server in (site.one, site.other) * 3]
    answers = at_once(*(lambda each=each: each.post(invitation) for each in rivals))
    assert sum("/games/" in answer.headers.get("location", "") for answer in answers) == 1
    assert len(site.one.backstage(backstage.games_of, there.nick)) == 1


def test_seven_who_wait_at_once_on_two_workers_make_three_games(site):
    crowd = [Person.guest(server) for server in ((site.one, site.other) * 4)[:7]]
    at_once(*(lambda each=each: each.post("/pairing/", setting="territory-30") for each in crowd))
    sockets = [each.connect("/ws/lobby/?page=/pairing/") for each in crowd]

    def games_each():
        return sorted(len(site.one.backstage(backstage.games_of, each.nick)) for each in crowd)

    eventually(lambda: sum(games_each()) >= 6)
    assert games_each() == [0, 1, 1, 1, 1, 1, 1]
    for socket in sockets:
        socket.close()


def test_a_round_started_on_both_workers_has_one_game_a_pair(site, here):
    people = [users.new_member(worker) for worker in (site.one, site.other) * 4]
    url = made_by(here, people, format="swiss")
    sockets = [person.connect(f"/ws{url}") for person in people]
    devices = here, here.on_another_device(site.other)
    at_once(*(partial(device.post, f"{url}start/") for device in devices))
    games = [next_game(socket) for socket in sockets]
    assert sorted(map(games.count, set(games))) == [2] * 4
    stored = [site.one.backstage(backstage.games_of, person.nick) for person in people]
    assert stored == [[game_id] for game_id in games]


def test_a_program_on_one_worker_hears_of_what_happens_on_the_other(site):
    owner, rival = users.new_member(site.one), Program.new(site.one)
    here = Program.of(owner)
    news = Program(site.other, here.token).follow_news()
    game = rival.start_game(here)
    assert news.next("game-started")["game"]["id"] == game
    rival.command(game, "move", position=0, move="aa")
    assert news.next("turn")["game"]["turn"] == "red"
    site.one.backstage(backstage.ban, owner.nick)
    with pytest.raises(ConnectionClosed, match="4401"):
        news.next("nothing")


def test_a_study_is_edited_on_both_workers_and_closes_to_whoever_is_removed(site, there):
    owner = users.new_member(site.one)
    link = studies.new_study(owner, editors=[there.nick])
    owner.post(f"{link}settings/", title="Lesson", visibility="private")
    sockets = [each.connect(f"/ws{link}") for each in (owner, there)]
    # Each operation is sent to both workers at once, as a page's resend may be.
    devices, dots = (owner, owner.on_another_device(site.other)), ("aa", "bb", "cc")
    outcomes = at_once(
        *(
            partial(studies.send, device, link, "add", id=dot, node="0", steps=[step])
            for dot in dots
            for step in [studies.step(f"B{dot}")]
            for device in devices
        )
    )
    assert sorted(outcome["seq"] for outcome in outcomes) == [1, 1, 2, 2, 3, 3]
    here, far = ([socket.next("edit") for _ in dots] for socket in sockets)
    assert here == far
    assert "".join(f"(;B[{edit['id']}])" for edit in here) in studies.record_of(there, link)
    sockets[1].ask("chat", text="hej")
    assert sockets[0].next("chat")["lines"][0]["nick"] == there.nick
    owner.post(f"{link}members/remove/", nick=there.nick)
    studies.send(owner, link, "remove", node="Baa")
    with pytest.raises(ConnectionClosed, match="4404"):
        sockets[1].next("edit")
    sockets[0].close()


@pytest.mark.slow
def test_unread_counts_agree_on_both_workers_after_a_block_and_a_deletion(site):
    friends.counts_agree_after_a_block_and_a_deletion(site.one, site.other)


# One of the two workers leads, so each gets a turn as the viewer's.
@pytest.mark.slow
@pytest.mark.parametrize(("how", "way"), [("hides", 1), ("blocks", -1)])
def test_neither_worker_tells_of_a_concealed_player(site, how, way):
    friends.nothing_tells_of_a_concealed_player(*(site.one, site.other)[::way], how)


def test_an_account_can_be_deleted_just_as_it_comes_online(site, there):
    assert site.other.backstage(backstage.delete_while_arriving, there.nick)
