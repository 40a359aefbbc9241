"""The site on a platform that has no Numba or no ONNX Runtime."""

import sys
from contextlib import contextmanager

import pytest
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult

from games.models import Game
from kropki import Colour
from kropki.clock import TimeControl
from kropki.computer import installation
from studies.models import Review
from tests.support.api import ApiClient
from tests.support.matches import Match, refused
from tests.support.tasks import run_tasks

NOTICE = "runs without its computer"
FORM = "/computer/"


@contextmanager
def without(package):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, package, None)
        installation.is_installed.cache_clear()
        try:
            yield
        finally:
            installation.is_installed.cache_clear()


@pytest.fixture
def no_computer():
    with without("numba"):
        yield


@pytest.fixture
def finished(member):
    return Match(member, None).play("cc dd ee ff").won_by(Colour.BLUE)


def ask(client, address, body=None):
    return client.post(address, body or {}, "application/json")


def reason(response):
    assert response.status_code == 409, response.text
    return response.json()["reason"]


def test_no_page_offers_the_computer_and_those_built_around_it_say_why(member, client_of, finished):
    client = client_of(member)
    pages = {"/": True, "/learn/": True, "/studies/new/": True, finished.url: True}
    pages |= {"/bots/": False, "/sitemap.xml": False}
    for address, says_why in pages.items():
        page = client.get(address).text
        assert (FORM in page, NOTICE in page) == (True, False), address
        with without("onnxruntime"):
            page = client.get(address).text
        assert (NOTICE in page) == says_why, address
        offers = [f'href="{FORM}', f'formaction="{FORM}', f'from="{FORM}', f"{FORM}<"]
        offers += ['name="level"', 'id="rematch"', 'id="review"']
        assert [offer for offer in offers if offer in page] == [], address


def test_no_game_against_it_starts(finished, no_computer, member, client_of):
    client = client_of(member)
    for response in (
        client.get(FORM),
        client.post(FORM, {"level": 1}),
        client.post(f"{finished.url}rematch/"),
    ):
        assert (response.status_code, NOTICE in response.text) == (409, True)
    assert reason(ApiClient(member).send("/computer", level=1)) == "no-computer"
    assert Game.objects.count() == 1


def test_advice_and_a_new_review_are_refused(finished, no_computer, client):
    tree = {"variant": "territory", "width": 9, "height": 9, "steps": [{"parent": -1}]}
    assert reason(ask(client, "/studies/suggest/", {"tree": tree})) == "no-computer"
    assert reason(ask(client, f"{finished.url}review/")) == "no-computer"
    assert not Review.objects.exists()


def test_a_finished_review_can_still_be_read(finished, no_computer, client):
    better = {"kind": "move", "colour": "blue", "dot": "aa", "realms": [], "own_rings": []}
    mistakes = [{"move": 3, "better": "aa", "line": [better]}]
    Review.objects.create(game=finished.game, mistakes=mistakes)
    assert 'id="review"' in client.get(finished.url).text
    assert ask(client, f"{finished.url}review/").json()["mistakes"] == mistakes
    attempt = {"move": 3, "choice": {"move": "bb"}}
    assert reason(ask(client, f"{finished.url}review/try/", attempt)) == "no-computer"


def test_a_queued_review_is_given_up_and_resumes_when_the_computer_is_back(client, finished):
    address = f"{finished.url}review/"
    waiting = DBTaskResult.objects.filter(task_path__contains="reviews")
    ask(client, address)
    assert waiting.count() == 1
    with without("numba"):
        run_tasks()
        assert reason(ask(client, address)) == "no-computer"
        assert waiting.count() == 0
    assert ask(client, address).json()["done"] == 0
    assert waiting.count() == 1


def test_a_running_game_says_so_and_can_be_resigned(member, client_of):
    game = Match(member, None).play("cc dd")
    assert NOTICE not in client_of(member).get(game.url).text
    with without("numba"):
        assert NOTICE in client_of(member).get(game.url).text
        with refused("no-computer"):
            game.play("ee")
        with refused("no-computer"):
            game.send(Colour.BLUE, "offer", kind="draw", position=2)
        assert game.won_by(Colour.RED).game.ended_at


def test_a_player_may_still_stop_their_clock(member):
    game = Match(member, None, control=TimeControl(60_000)).play("cc dd")
    with without("numba"):
        assert game.play("ee").events[-1]["clock"]["running"] != "blue"


def test_people_play_each_other_as_ever(no_computer, match, client):
    game = match().play("cc dd")
    game.send(Colour.BLUE, "offer", kind="draw", position=2)
    assert NOTICE not in client.get(game.url).text


def test_a_web_worker_has_the_computer_of_the_others(no_computer, settings, member, client):
    settings.ROLE = "web"
    assert NOTICE not in client.get("/").text
    assert ApiClient(member).send("/computer", level=1).status_code == 200


@pytest.mark.parametrize("command", ["computer", "mine_puzzles"])
def test_a_command_that_needs_it_says_what_is_missing(no_computer, command):
    with pytest.raises(CommandError, match="needs Numba and ONNX Runtime"):
        call_command(command)
