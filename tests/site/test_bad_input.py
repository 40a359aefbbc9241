"""What is not understood, or is too large, is refused by name, briefly, and changes nothing."""

import json

import pytest
from django.test import Client

from accounts.models import User
from games.models import Game, Invitation
from kropki.sgf.record import read
from players import ranking
from studies import services
from studies.models import Study
from studies.rows import Content
from tests.support import large_bodies
from tests.support.access_table import API, PAGES
from tests.support.api import ApiClient
from tests.support.clients import PASSWORD

JSON = "application/json"
ELSEWHERE = {"Origin": "https://elsewhere.example"}
MAX_REFUSAL_BYTES = 20_000


def assert_refused(response, naming=""):
    assert response.status_code == 400
    assert len(response.content) < MAX_REFUSAL_BYTES
    assert naming in response.text
    assert "zzzzzzzz" not in response.text


def rows_of(table, places, *methods):
    rows = (row.format(**places).split() for row in table)
    return sorted({(method, path) for method, path, *_ in rows if method in methods})


def test_every_address_refuses_an_unknown_field_by_name(world):
    player, program = world.client("player"), world.client("play token")
    unknown = {"colur": "z" * 50}
    for method, path in rows_of(PAGES, world.places, "POST", "JSON"):
        if not path.startswith("/admin/"):
            options = {"content_type": JSON} if method == "JSON" else {}
            assert_refused(player.post(path, unknown, **options), "colur")
    for method, path in rows_of(API, world.places, "GET", "API"):
        if method == "API":
            organises = path.endswith(("/tournaments", "/entrants", "/results"))
            caller = world.client("organise token") if organises else program
            body = unknown | ({"type": "resign", "id": "1"} if "commands" in path else {})
            assert_refused(caller.post(path, body, JSON), "colur")
        elif not path.startswith(("/api/docs", "/api/openapi.json", "/api/nothing")):
            assert_refused(program.get(path, unknown), "colur")


@pytest.mark.parametrize(
    ("fields", "naming"),
    [
        ({"privat": "on"}, "privat:"),
        ({"private": "off"}, "private:"),
        ({"size": ["9x9", "11x11"]}, "size:"),
        ({"opponent": "z" * 50_000}, "opponent:"),
        ({"variant": "z" * 50_000}, "variant:"),
    ],
)
def test_a_form_that_is_not_understood_makes_nothing(client_of, member, fields, naming):
    assert_refused(client_of(member).post("/invitations/new/", fields), naming)
    assert_refused(ApiClient(member).send("/invitations", **fields), naming)
    assert not Invitation.objects.exists()


def test_json_is_not_taken_for_an_empty_form(client):
    assert_refused(client.post("/computer/", {"level": 5}, JSON), "takes a form")
    assert not Game.objects.exists()


def test_a_form_is_not_taken_for_json(client):
    assert_refused(client.post("/studies/judge/", {"tree": "z" * 50}), "Invalid JSON")


def test_a_page_ignores_what_links_add_to_its_address(client):
    for path in ("/", "/games/", "/studies/new/", "/accounts/signup/"):
        assert client.get(path, {"utm_source": "forum", "fbclid": "x" * 200}).status_code == 200


@pytest.mark.parametrize("length", [5_000, 900_000])
def test_a_huge_nick_is_not_echoed(client, length):
    fields = {"nick": "z" * length, "password1": PASSWORD, "password2": PASSWORD}
    assert_refused(client.post("/accounts/signup/", fields))
    assert not User.objects.exists()


def test_a_huge_paste_is_not_echoed(client):
    assert_refused(client.post("/games/import/", {"text": "z" * 1_000_000}))


def test_a_long_password_still_logs_in(client):
    password = "ż" * 1000
    client.post("/accounts/signup/", {"nick": "Ola", "password1": password, "password2": password})
    assert Client().post("/accounts/login/", {"username": "Ola", "password": password}).url == "/"


@pytest.mark.parametrize("count", [20_000, 600_000])
def test_a_long_list_of_errors_is_refused_at_once(client_of, member, correspondence_game, count):
    client, ones = client_of(member), [1] * count
    for name in ("judge", "save"):
        body = large_bodies.study(marks=ones)
        assert_refused(client.post(f"/studies/{name}/", body, JSON))
    response = client.post(f"/games/{correspondence_game().id}/lines/", {"add": ones}, JSON)
    assert_refused(response)
    assert response.json()["reason"] in ("too-large", "bad-fields")


def test_many_unknown_fields_get_a_small_refusal(member):
    for count in (20, 5_000, 400_000):
        fields = {f"f{number}": 1 for number in range(count)}
        assert_refused(ApiClient(member).send("/invitations", **fields))


@pytest.mark.parametrize(
    ("step", "naming"),
    [
        ({"marks": [{"point": "aa"}] * 380_000}, ""),
        ({"marks": [{"point": "aa"}] * 6_000}, "tree.steps.0.marks"),
        ({"comment": "z" * 5_000_000}, "tree.steps.0.comment"),
        ({"coment": "z" * 50}, "tree.steps.0.coment"),
    ],
    ids=["380,000 marks", "6,000 marks", "comment", "unknown"],
)
def test_a_study_past_a_bound_is_not_saved(client_of, member, step, naming):
    response = client_of(member).post("/studies/save/", large_bodies.study(**step), JSON)
    assert_refused(response, naming)
    assert not Study.objects.exists()


def test_a_study_that_was_stored_past_a_bound_still_opens_and_downloads(client, member):
    comment = "z" * 300_000
    [record] = read(f"(;GM[40]SZ[9];B[aa]C[{comment}])")
    url = services.create(member, "Long", Content.of(record.tree)).get_absolute_url()
    assert all(comment in client.get(each).text for each in (url, f"{url[:-1]}.sgf"))


def test_a_large_study_is_saved_again_as_its_page_gives_it(client_of, member):
    client, body = client_of(member), large_bodies.study(steps=3, comment="ż" * 100_000)
    saved = client.post("/studies/save/", body, JSON).json()
    tree = client.get(saved["url"]).context["board_data"]["tree"]
    assert len(tree["steps"][2]["comment"]) == 100_000
    again = client.post("/studies/save/", {"tree": tree, "study": Study.objects.get().pk}, JSON)
    assert client.get(again.json()["url"]).context["board_data"]["tree"] == tree


def test_a_misspelt_choice_in_a_move_is_refused(member, other, correspondence_game):
    game = correspondence_game()
    command = {"type": "move", "id": "a1", "position": 0, "move": "aa", "encloseAll": True}
    response = ApiClient(member).post(f"/api/games/{game.id}/commands", json.dumps(command), JSON)
    assert_refused(response, "encloseAll: There is no such field.")
    assert (response.json()["id"], response.json()["reason"]) == ("a1", "bad-message")
    assert Game.objects.get().moves == 0


def test_the_api_has_one_shape_of_refusal_that_other_sites_can_read(member, monkeypatch):
    client = ApiClient(member)
    client.raise_request_exception = False
    monkeypatch.setattr(ranking, "leaders", lambda *_, **__: 1 / 0)
    answers = [
        client.delete("/api/invitations", headers=ELSEWHERE),
        client.post("/api/nowhere", {"a": "b"}, headers=ELSEWHERE),
        client.post("/api/invitations", " " * 200_000, JSON, headers=ELSEWHERE),
        client.get("/api/games?" + "a=1&" * 2000, headers=ELSEWHERE),
        client.get("/api/leaderboards", headers=ELSEWHERE),
    ]
    assert [(each.status_code, each["Content-Type"]) for each in answers] == [
        (status, JSON) for status in (405, 404, 400, 400, 500)
    ]
    reasons = ["wrong-method", "not-found", "too-large", "bad-request", "server-error"]
    for answer, reason in zip(answers, reasons, strict=True):
        assert answer.json() | {"message": ""} == {
            "type": "refused",
            "id": None,
            "reason": reason,
            "message": "",
        }
        assert answer["Access-Control-Allow-Origin"] == "*"
    assert answers[0]["Allow"] == "GET, POST"
