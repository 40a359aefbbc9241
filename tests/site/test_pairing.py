import pytest

from accounts.models import Relationship, User
from games.lobby import pairing
from games.lobby.presets import PRESETS
from games.models import Seek
from tests.support.matches import START, Match


def waiting(*ratings, setting="territory-20"):
    users = []
    for rating in ratings:
        users.append(User.objects.create(nick=f"p{User.objects.count()}"))
        users[-1].ratings.create(variant="territory", value=rating)
        pairing.wait(users[-1], [setting], START)
    return users


def pairs(present, seconds=0, showing=None):
    seeks = Seek.objects.filter(user__in=present)
    pages = {(seek.user_id, showing or setting) for seek in seeks for setting in seek.ratings}
    games = pairing.pair(pages, START + seconds * 1000)
    return [{seat.user for seat in game.sides} for game in games]


def test_the_nearest_ratings_are_paired_and_nobody_twice():
    low, middle, high = everyone = waiting(1450, 1520, 1540)
    assert pairs(everyone) == [{middle, high}]
    assert pairs(everyone, seconds=5) == []
    assert Seek.objects.get(game=None).user == low


def test_the_gap_widens_with_time():
    everyone = waiting(1500, 1900)
    assert pairs(everyone, seconds=14) == []
    assert pairs(everyone, seconds=15) == [set(everyone)]


def test_only_the_same_setting_is_paired_and_never_with_oneself():
    [one], [other] = waiting(1500), waiting(1500, setting="territory-30")
    pairing.wait(one, ["territory-20"], START)
    assert pairs([one, other], seconds=60) == []


def test_a_wait_is_paused_while_its_page_is_away():
    stays, _ = everyone = waiting(1500, 1900)
    assert pairs([stays], seconds=10) == pairs([stays], seconds=20) == []
    assert pairs(everyone, seconds=30) == []
    assert pairs(everyone, seconds=45) == [set(everyone)]


def test_a_wait_is_forgotten_an_hour_after_its_page_went(monkeypatch):
    stays, _ = waiting(1500, 1900)
    pairs([stays], seconds=10)
    monkeypatch.setattr(pairing.timestamps, "now_ms", lambda: START + 3_605_000)
    pairing.delete_stale_seeks()
    assert Seek.objects.get().user == stays


def test_no_game_starts_on_a_setting_that_the_page_does_not_show():
    everyone = waiting(1500, 1500)
    assert pairs(everyone, showing="territory-15") == []
    assert pairs(everyone, showing="territory-20") == [set(everyone)]


def test_someone_whose_other_game_begins_stops_waiting(member):
    everyone = waiting(1500, 1500)
    Match(everyone[0], member)
    assert pairs(everyone) == []


@pytest.mark.parametrize("way", [1, -1])
def test_a_block_prevents_pairing(way):
    owner, other = waiting(1500, 1510)[::way]
    owner.relationships.create(other=other, kind=Relationship.Kind.BLOCKS)
    assert pairs([owner, other]) == []


def test_a_guest_waits_only_for_territory(client):
    assert client.post("/pairing/", {"setting": "no-territory"}).status_code == 403
    assert User.objects.count() == 0
    assert client.post("/pairing/", {"setting": "territory-15"}).url == "/pairing/"
    assert client.post("/pairing/", {"setting": "old-standard"}).status_code == 403
    assert Seek.objects.get().ratings == {"territory-15": 1500}
    assert client.post("/pairing/cancel/", follow=True).redirect_chain[-1] == ("/", 302)


def test_a_player_in_several_queues_gets_one_game_in_whichever_has_an_opponent():
    [everywhere], [small], [large] = waiting(1500), waiting(1600), waiting(1510)
    everywhere.ratings.create(variant="old-standard", value=2200)
    pairing.wait(everywhere, ["territory-15", "territory-30", "old-standard"], START)
    pairing.wait(small, ["territory-15", "old-standard"], START)
    pairing.wait(large, ["territory-30"], START)
    assert Seek.objects.get(user=everywhere).ratings["old-standard"] == 2200
    assert pairs([everywhere, small, large], seconds=5) == [{everywhere, large}]
    assert Seek.objects.get(user=everywhere).game.width == 30
    assert pairs([everywhere, small, large], seconds=10) == []


def test_two_who_share_every_queue_get_one_game():
    both = waiting(1500, 1500)
    for user in both:
        pairing.wait(user, [*PRESETS], START)
    assert pairs(both) == [set(both)]


def test_a_post_names_any_number_of_queues_and_a_press_joins_or_leaves_one(client_of, member):
    client = client_of(member)

    def queues_after(path, *settings):
        client.post(path, {"setting": settings})
        return {name for seek in Seek.objects.all() for name in seek.ratings}

    assert queues_after("/pairing/", "territory-15", "old-standard") == {
        "territory-15",
        "old-standard",
    }
    assert queues_after("/pairing/", "territory-20", "no-such") == {"territory-15", "old-standard"}
    assert queues_after("/pairing/", "territory-20") == {"territory-20"}
    for _ in range(2):
        assert queues_after("/pairing/join/", "territory-30") == {"territory-20", "territory-30"}
    assert client.get("/pairing/").text.count('aria-pressed="true"') == 2
    assert "Queues: 2" in client.get("/rules/").text
    for _ in range(2):
        assert queues_after("/pairing/leave/", "territory-20") == {"territory-30"}
    assert queues_after("/pairing/leave/", "territory-30") == set()


def test_one_queue_that_a_guest_may_not_join_refuses_them_all(client_of, guest):
    settings = {"setting": ["territory-15", "no-territory"]}
    assert client_of(guest).post("/pairing/", settings).status_code == 403
    assert not Seek.objects.exists()
