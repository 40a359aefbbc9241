"""Presence, private messages and the live count, on a real server."""

from contextlib import closing

import pytest

from tests.support import friends, users
from tests.support.api import Program
from tests.support.clients import play
from tests.support.friends import PRIVACY, until_online
from tests.support.waiting import eventually


def test_unread_counts_agree_after_a_block_and_a_deletion(server):
    friends.counts_agree_after_a_block_and_a_deletion(server, server)


@pytest.mark.parametrize("how", ["hides", "blocks"])
def test_nothing_tells_of_a_concealed_player(own_server, how):
    friends.nothing_tells_of_a_concealed_player(own_server, own_server, how)


def test_a_follower_sees_a_friend_come_and_go_and_is_told_if_they_asked(server):
    follower, friend = users.new_member(server), users.new_member(server)
    follower.post(f"/players/{friend.nick}/tie/", tie="follow")
    follower.post("/accounts/privacy/", of_arrivals="on", **PRIVACY)
    with closing(follower.connect("/ws/lobby/?page=/rules/")) as page:
        page.ask("nicks", nicks=[friend.nick, "Nobody"])
        until_online(page)
        with closing(friend.connect("/ws/me/")):
            until_online(page, friend.nick)
            page.next("lobby", unread=1)
            assert f"{friend.nick} is online." in follower.http.get("/inbox/").text
        until_online(page)
    assert "Last visit: just now" in follower.http.get(f"/players/{friend.nick}/").text


def test_a_member_who_asked_is_told_that_someone_waits(server):
    listener, seeker = users.new_member(server), users.new_guest(server)
    listener.post("/accounts/privacy/", of_seeks="on", **PRIVACY)
    seeker.post("/pairing/", setting=["territory-15", "territory-20"])
    eventually(lambda: "Someone is looking" in listener.http.get("/inbox/").text)
    seeker.post("/pairing/cancel/")


def test_two_who_share_one_of_their_queues_are_paired_in_it(server):
    people = users.new_member(server), users.new_member(server)
    people[0].post("/pairing/", setting=["no-territory", "old-standard"])
    people[1].post("/pairing/", setting=["no-territory-quick", "old-standard"])
    with closing(people[0].connect("/ws/lobby/")) as page, closing(people[1].connect("/ws/lobby/")):
        while not (game := page.next("lobby").get("paired")):
            pass
    assert people[0].http.get(f"/api{game[:-1]}").json()["variant"] == "old-standard"


def test_no_token_opens_a_conversation(server):
    owner, other = users.new_member(server), users.new_member(server)
    with closing(Program.of(owner).connect(f"/ws/messages/{other.nick}/")) as socket:
        assert socket.next("refused")["reason"] == "not-found"


@pytest.mark.parametrize(
    ("terms", "to_player", "to_spectator"),
    [
        ({}, "refused", "ack"),
        ({"live_count": "on"}, "ack", "ack"),
        ({"live_count": "on", "variant": "old-standard"}, "refused", "refused"),
    ],
)
def test_who_may_follow_the_count(server, table, terms, to_player, to_spectator):
    game_id, blue, _ = table(**terms)
    with closing(users.new_guest(server).sit_at(game_id)) as spectator:
        assert [each.ask("follow-count")["type"] for each in (blue, spectator)] == [
            to_player,
            to_spectator,
        ]


def test_the_count_follows_each_move_until_it_is_turned_off(server, table):
    game_id, blue, red = table()
    with closing(users.new_guest(server).sit_at(game_id)) as spectator:
        spectator.ask("follow-count")
        assert spectator.next("count", position=0)["count"]["pools"] == []
        play(blue, red, ["ba", "bb", "ab", "hh", "cb", "hg", "bc"])
        count = spectator.next("count", position=7)["count"]
        assert (count["totals"], len(count["pools"])) == ({"blue": 1, "red": 0}, 1)
        assert spectator.events[-1]["score"] == {"blue": 0, "red": 0}
        spectator.ask("follow-count", on=False)
        play(red, blue, ["hf"])
        spectator.wait_for(8)
        spectator.ask("follow-count")
        spectator.next("count", position=8)
        spectator.forget("count")
        spectator.ask("follow-count", on=False)
        play(blue, red, ["ee", "ef"])
        spectator.wait_for(10)
        spectator.ask("follow-count")
        assert spectator.next("count")["position"] == 10
