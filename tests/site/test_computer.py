import re

import pytest

from accounts.models import User
from chat.models import Chat
from games import labels
from games.computer.driver import thinking_seconds
from games.models import Game
from games.play import state_cache
from kropki.clock import TimeControl
from kropki.computer.thought import LEVELS
from tests.support.chat import post_line, texts_for
from tests.support.diagrams import BLUE, NO_TERRITORY, OLD_STANDARD, RED
from tests.support.matches import Match, refused


def test_one_click_starts_a_game_for_a_visitor(client):
    link = client.post("/computer/", {"level": "4", "colour": "red", "handicap": "3"}).url
    game = Game.objects.get()
    assert (link, game.computer, game.handicap, game.is_rated) == (
        game.get_absolute_url(),
        "blue",
        3,
        False,
    )
    assert (str(game.sides.blue), game.sides.red.user.is_guest) == ("Computer, level 4", True)


@pytest.mark.parametrize("variant", ["no-territory", "old-standard"])
def test_a_member_plays_it_on_any_rules_and_a_guest_on_territory(
    client, client_of, member, guest, variant
):
    for barred in (client, client_of(guest)):
        assert f'value="{variant}" disabled' in barred.get("/computer/").text
        response = barred.post("/computer/", {"variant": variant})
        assert (response.status_code, "Sign up to choose" in response.text) == (403, True)
    assert (Game.objects.count(), User.objects.count()) == (0, 2)
    client_of(member).post("/computer/", {"variant": variant, "level": "8"})
    assert Game.objects.get().variant == variant
    assert (
        client_of(guest).post(f"{Match(guest, None, variant).won_by(BLUE).url}rematch/").status_code
        == 403
    )


def test_every_level_has_a_description():
    assert list(labels.LEVEL_SUMMARIES) == list(LEVELS)


def test_one_person_has_three_games_against_it_at_most(client_of, member):
    statuses = [client_of(member).post("/computer/").status_code for _ in range(4)]
    assert statuses == [302, 302, 302, 409]


def test_only_the_person_has_a_clock(member):
    game = Match(member, None, control=TimeControl(60_000), level=1).play("aa")
    game.now += 3_600_000
    assert game.sweep() == ""
    game.play("bb").now += 62_000
    assert game.sweep() == "W+T"


def test_a_rematch_begins_at_once_with_the_colours_swapped(client_of, member):
    client_of(member).post(f"{Match(member, None, level=3).won_by(BLUE).url}rematch/")
    assert [seat.level for seat in Game.objects.running().get().sides] == [3, None]


@pytest.mark.parametrize(
    ("level", "winner", "suggested"), [(3, BLUE, 4), (3, RED, 2), (8, BLUE, 8), (1, RED, 1)]
)
def test_after_a_game_one_press_starts_the_suggested_level(
    client, client_of, member, level, winner, suggested
):
    game = Match(member, None, OLD_STANDARD, level=level).play("aa bb").won_by(winner)
    assert "Play level" not in client.get(game.url).text
    page = client_of(member).get(game.url).text
    assert re.findall(r'name="level" value="(\d)"', page) == [str(suggested)]
    client_of(member).post(f"{game.url}rematch/", {"level": suggested})
    again = Game.objects.running().get()
    assert (again.variant, again.sides.blue.level) == (OLD_STANDARD, suggested)


@pytest.mark.parametrize("level", ["0", "9", "strong"])
def test_a_rematch_at_no_such_level_is_refused(client_of, member, level):
    url = Match(member, None).won_by(BLUE).url
    response = client_of(member).post(f"{url}rematch/", {"level": level})
    assert (response.status_code, "level: " in response.text) == (400, True)


def test_after_the_opponent_s_stop_its_time_lasts_for_hundreds_of_dots(member):
    game = Match(member, None, NO_TERRITORY).play("aa bb")
    game.send(BLUE, "stop")
    state, now = state_cache.latest(game.id), game.now
    for _ in range(1000):
        now += 1000 * thinking_seconds(LEVELS[-1], state, now)
    assert game.now < now < state.deadline


def test_its_table_has_no_chat_no_report_no_hurry_and_one_next_game(client_of, member):
    match, client = Match(member, None), client_of(member)
    match.now += 24 * 60 * 60 * 1000
    assert match.sweep() == ""
    with refused("no-chat"):
        post_line(member.pk, f"game-{match.id}", "hej")
    live = client.get(match.url).text
    replay = client.get(match.play("aa bb").won_by(BLUE).url).text
    assert ['id="chat"' in page or "/report/" in page for page in (live, replay)] == [False] * 2
    assert replay.count("/rematch/") == 1


def test_the_chat_that_an_earlier_release_had_there_is_still_shown(client_of, member):
    match = Match(member, None).play("aa bb").won_by(BLUE)
    chat = Chat.objects.create(key=f"game-{match.id}")
    chat.lines.create(author=member, text="hej", sent_at=match.game.ended_at)
    assert 'id="chat"' in client_of(member).get(match.url).text
    assert texts_for(member.pk, chat.key) == ["hej"]
