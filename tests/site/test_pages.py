import pytest
from django.template.loader import render_to_string

from accounts.models import User
from accounts.services import identity
from games import labels
from kropki.results import Ending
from tests.support.diagrams import RED
from tests.support.matches import Match


def test_my_games_come_first_with_those_that_wait_for_me_on_top(client_of, member, guest):
    others = Match(guest, identity.create_guest())
    waiting, mine_to_move = Match(member, guest).play("aa"), Match(member, guest)
    page = client_of(member).get("/").text.partition("Your games")[2]
    assert page.index(mine_to_move.id) < page.index(waiting.id) < page.index(others.id)
    assert page.count("Your turn") == 1


def test_a_finished_game_moves_from_the_lobby_to_the_history(client, member, guest):
    match = Match(member, guest)
    assert (match.id in client.get("/").text, match.id in client.get("/games/").text) == (
        True,
        False,
    )
    match.send(RED, "resign")
    assert (match.id in client.get("/").text, match.id in client.get("/games/").text) == (
        False,
        True,
    )
    page = client.get(f"/games/{match.id}/").text
    assert "<h2>Blue wins</h2><p>Resignation</p>" in page


def test_a_stored_nick_is_text_on_every_page(client_of, member):
    hostile = User.objects.create(nick="<script><i>")
    running, finished = Match(hostile, member), Match(hostile, member)
    finished.send(RED, "resign")
    link = client_of(hostile).post("/invitations/new/").url
    for path in (
        "/",
        "/games/",
        f"/games/{running.id}/",
        link,
        hostile.get_absolute_url(),
        "/players/?q=<i>",
    ):
        page = client_of(member).get(path).text
        assert "&lt;script&gt;&lt;i&gt;" in page
        assert "<i>" not in page


def test_a_missing_page_keeps_the_menu_and_its_address_stays_text(client_of, member):
    response = client_of(member).get('/nowhere/"><i>/?"><i>')
    assert response.status_code == 404
    assert '<a href="/games/">Games</a>' in response.text
    assert member.nick in response.text
    assert "<i>" not in response.text


def test_every_ending_has_words():
    assert set(labels.ENDINGS) == set(Ending)


@pytest.mark.parametrize("name", ["400", "403_csrf", "404", "500", "503"])
def test_error_pages_need_no_request(name):
    assert "Back to the lobby" in render_to_string(f"{name}.html")
