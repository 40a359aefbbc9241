import re
from enum import Enum
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from django.db import OperationalError
from pydantic import BaseModel
from typing_extensions import is_typeddict

from accounts.models import Relationship
from games.models import Game
from kropki_site.api.root import api
from players import ranking
from tests.support.api import ApiClient
from tests.support.diagrams import BLUE
from tests.support.matches import Match

RECORD = "(;GM[40]SZ[9]PB[Żółć]PW[Łoś];B[aa];W[bb])"


@pytest.fixture
def mine(member):
    return ApiClient(member)


@pytest.fixture
def theirs(other):
    return ApiClient(other)


def refusal(response):
    return response.status_code, response.json()["reason"]


def test_an_invitation_takes_the_form_s_fields_and_defaults(mine, theirs):
    assert mine.post("/api/invitations", b"", "application/json").json()["width"] == 20
    terms = {"size": "15x12", "minutes": 0.5, "seconds": 0, "handicap": "2", "private": True}
    sent = mine.send("/invitations", opponent="bartek", colour="red", **terms).json()
    assert sent["time_control"] == {"main": 30_000, "increment": 0, "delay": 0}
    assert (sent["invitee"], sent["audience"], sent["status"]) == ("Bartek", "player", "open")
    first, again = (theirs.send(f"/invitations/{sent['id']}/accept").json() for _ in range(2))
    [game] = theirs.read("/me/games")["games"]
    assert first == again == {"game": game["id"]}
    expected = {"you": "blue", "turn": "red", "height": 12, "handicap": 2, "private": True}
    assert expected.items() <= game.items()
    assert mine.send(f"/invitations/{sent['id']}/cancel").json()["game"] == game["id"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"size": "4x4"}', "size"),
        ('{"varient": "territory"}', "varient"),
        ('{"opponent": "nobody"}', "opponent"),
        ('{"opponent": "a\\u0000"}', "opponent"),
        ('{"minutes": [3]}', "minutes"),
        ('{"minutes": 1e999}', "minutes"),
        ("[]", "body"),
        ("size=9x9", "body"),
    ],
)
def test_a_bad_field_is_named(mine, body, field):
    response = mine.post("/api/invitations", body, "application/json")
    assert refusal(response) == (400, "bad-fields")
    assert response.json()["errors"].keys() == {field}


def test_each_reader_sees_the_invitations_that_the_lobby_shows_them(mine, theirs, member, other):
    public = mine.send("/invitations").json()["id"]
    by_link = mine.send("/invitations", audience="link").json()["id"]
    named = mine.send("/invitations", opponent="Bartek").json()["id"]

    def seen_by(client):
        return {each["id"] for each in client.read("/invitations")["invitations"]}

    assert seen_by(ApiClient()) == {public}
    assert seen_by(theirs) == {public, named}
    assert seen_by(mine) == {public, by_link, named}
    assert theirs.send(f"/invitations/{named}/decline").json()["status"] == "declined"
    Relationship.objects.create(owner=member, other=other, kind=Relationship.Kind.BLOCKS)
    assert seen_by(theirs) == set()
    assert refusal(theirs.send(f"/invitations/{public}/accept")) == (409, "blocked")
    assert refusal(theirs.send("/invitations", opponent="Żaneta")) == (409, "blocked")


def test_the_pages_and_the_api_share_a_rate(mine, member, client_of, settings):
    settings.RATES = settings.RATES | {"invitations": "2 per minute"}
    client_of(member).post("/invitations/new/")
    assert Game.objects.get(pk=mine.send("/computer", level=3).json()["game"]).computer
    refused = mine.send("/invitations")
    assert (refusal(refused), refused["Retry-After"]) == ((429, "too-often"), "60")


def test_players_and_leaderboards(member, other, mine):
    for number in range(16):
        winner, loser = (member, other) if number % 2 else (other, member)
        Match(winner, loser, is_rated=True).play("aa bb").won_by(BLUE)
    found = ApiClient().read("/players/żaneta")
    assert found["results"]["territory"] == {"won": 8, "drawn": 0, "lost": 8}
    assert found["ratings"] == mine.read("/me")["ratings"]
    best, second = ApiClient().read("/leaderboards")["territory"]
    assert best == {"nick": "Żaneta", **found["ratings"]["territory"]}
    assert best["rating"] > second["rating"]


def test_a_tournament_from_making_to_cancelling(member, mine, theirs):
    organiser = ApiClient(member, "organise")
    made = organiser.send("/tournaments", name="Puchar", format="swiss", entry_code="kod").json()
    address = f"/tournaments/{made['id']}"
    assert [each["id"] for each in ApiClient().read("/tournaments")["tournaments"]] == [made["id"]]
    assert refusal(theirs.send(f"{address}/join")) == (403, "wrong-code")
    for player in (mine, theirs):
        assert player.send(f"{address}/join", code="kod").json() == {"status": "active"}
    [pairing] = organiser.send(f"{address}/start").json()["pairings"]
    [game] = theirs.read("/me/games")["games"]
    assert (game["id"], game["event"]) == (pairing["game"], made["id"])
    assert organiser.send(f"{address}/cancel").json()["state"] == "cancelled"


def test_an_import_is_a_file_in_any_encoding_or_json(mine, member):
    first = mine.post(
        "/api/imports", f"{RECORD}(;GM[40]SZ[9];B[zz])".encode("utf-16"), "text/plain"
    )
    good, bad = first.json()["games"]
    assert (good["new"], bad["game"], len(bad["notes"])) == (True, None, 1)
    assert mine.read(f"/games/{good['game']}")["players"] == {"blue": "Żółć", "red": "Łoś"}
    named = mine.post("/api/imports?encoding=cp1250", RECORD.encode("cp1250"), "text/plain")
    [again] = mine.send("/imports", text=RECORD).json()["games"]
    assert named.json()["games"][0]["game"] == again["game"]
    assert (again["game"], again["new"], member.imports.count()) == (good["game"], False, 1)
    assert "not an SGF record" in mine.send("/imports", text="hej").json()["message"]
    assert refusal(mine.send("/imports?encoding=none", text=RECORD)) == (400, "bad-file")


def test_any_origin_may_read_and_a_cookie_counts_for_nothing(member, client_of):
    client, origin = client_of(member), {"Origin": "https://elsewhere.example"}
    for path, status in (("/api/games", 200), ("/api/me", 401), ("/api/nothing", 404)):
        response = client.get(path, headers=origin)
        assert (response.status_code, response["Access-Control-Allow-Origin"]) == (status, "*")
        assert "Access-Control-Allow-Credentials" not in response
    assert "Access-Control-Allow-Origin" not in client.get("/", headers=origin)
    asking = origin | {"Access-Control-Request-Method": "POST"}
    preflight = client.options("/api/invitations", headers=asking)
    assert "authorization" in preflight["Access-Control-Allow-Headers"]


def test_a_refusal_is_in_the_member_s_language(member):
    member.language = "pl"
    member.save()
    assert "zakresie play" in ApiClient(member, "read").send("/invitations").json()["message"]


def test_an_outage_is_a_refusal_too(monkeypatch):
    def fail(variant):
        raise OperationalError

    monkeypatch.setattr(ranking, "leaders", fail)
    response = ApiClient().get("/api/leaderboards")
    assert (refusal(response), response["Retry-After"]) == ((503, "unavailable"), "5")


def test_no_two_types_share_a_name_in_the_schema():
    """Ninja would silently describe both as the last of them."""
    types, waiting = (
        set(),
        [
            model
            for router in api._get_bound_routers()
            for view in router.path_operations.values()
            for operation in view.operations
            for model in operation.response_models[200].__annotations__.values()
        ],
    )
    while waiting:
        if (each := waiting.pop()) in types:
            continue
        if is_typeddict(each):
            types.add(each)
            waiting += get_type_hints(each).values()
        if isinstance(each, type) and issubclass(each, BaseModel | Enum):
            types.add(each)
        waiting += get_args(each)
        waiting += [field.annotation for field in getattr(each, "model_fields", {}).values()]
    assert len({each.__name__ for each in types}) == len(types) > 30


def test_the_docs_show_every_route_and_have_no_broken_link(client):
    page = client.get("/api/", follow=True).text
    guide = (Path(__file__).parents[2] / "docs/programs/api.md").read_text()
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        assert all(f"{method.upper()} {path}</h4>" in page for method in methods)
        assert re.sub(r"/\{\w+\}", "", path).rpartition("/")[2] in guide
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(anchors)
    assert ".md" not in page
