"""Games that start from a position of a study."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from games.history.trees import tree_of
from games.lobby import starting_positions
from games.models import Game, Invitation, StartingPosition
from games.play import commands, submissions
from kropki import Colour
from kropki.sgf.record import read
from kropki.sgf.writer import write
from kropki.tree_json import tree_json
from runtime import timestamps
from tests.support.clients import fresh_nick
from tests.support.matches import Match, refused
from tests.support.records import FOLDER, needs_records, record_at

# Blue takes the dot on cc, and Red is to move.
CAPTURE = "cb cc bc gg dc gh cd"


def draft(moves=CAPTURE, variant="territory", side=9):
    steps = [{"parent": -1, "comment": "a secret"}]
    for number, dot in enumerate(moves.split()):
        colour = ("blue", "red")[number % 2]
        steps.append({"parent": number, "kind": "move", "colour": colour, "dot": dot})
    if moves == CAPTURE and variant == "territory":
        steps[-1]["realms"] = [{"owner": "blue", "ring": "cbdccdbccb"}]
    facts = {"PB": "Somebody"}
    return {"variant": variant, "width": side, "height": side, "facts": facts, "steps": steps}


def store(client, tree):
    body = json.dumps({"tree": tree})
    return client.post("/studies/position/", body, content_type="application/json")


def form_address(client, tree, form="/invitations/new/"):
    return f"{form}?position={store(client, tree).json()['id']}"


def send(game, colour, kind, **fields):
    command = commands.messages.validate_python({"type": kind, "id": fresh_nick(), **fields})
    submissions.submit(
        submissions.Submission(game.pk, Colour(colour), command, timestamps.now_ms())
    )
    game.refresh_from_db()


@pytest.fixture
def begin(client_of, member, other):
    def start(tree, **fields):
        inviter = client_of(member)
        link = inviter.post(form_address(inviter, tree), {"colour": "red", **fields}).url
        return Game.objects.get(pk=client_of(other).post(link).url.split("/")[2])

    return start


@pytest.mark.parametrize(
    "field", [{"stakes": "rated"}, {"size": "20x20"}, {"handicap": 3}, {"start": "cross"}]
)
def test_terms_that_a_position_rules_out_are_refused(client_of, member, field):
    client = client_of(member)
    page = client.post(form_address(client, draft()), field).text
    assert "position cannot be rated" in page or "comes from the position" in page
    assert not Invitation.objects.exists()


@pytest.mark.parametrize("variant", ["territory", "no-territory", "old-standard"])
def test_a_game_goes_on_from_the_position_and_is_never_rated(client, begin, variant):
    game = begin(draft(variant=variant))
    assert (game.variant, game.width, game.handicap, game.is_rated) == (variant, 9, 0, False)
    assert (game.to_move, game.blue_score) == ("red", 1)
    with refused("point-taken"):
        send(game, "red", "move", position=0, move="gg")
    send(game, "red", "move", position=0, move="aa")
    send(game, "blue", "move", position=1, move="ab")
    send(game, "red", "resign")

    text = client.get(f"/games/{game.pk}.sgf").text
    [record] = read(text)
    assert record.tree.steps[-1].score == (1, 0)
    assert "secret" not in text
    assert "Somebody" not in text
    answer = client.get(f"/api/games/{game.pk}").json()
    assert (answer["from_position"], answer["score"]["blue"]) == (True, 1)
    assert client.get(game.get_absolute_url()).status_code == 200


@needs_records
def test_positions_of_real_games_start_as_they_stood(client):
    for path in sorted(Path(FOLDER).glob("*.sgf"))[::3]:
        record = record_at(path)
        tree = tree_json(record.tree)
        line = record.tree.main_line()
        index = line[len(line) * 2 // 3]
        tree["steps"] = tree["steps"][: index + 1]
        stored = StartingPosition.objects.get(pk=store(client, tree).json()["id"])
        expected, opening = record.tree.position_at(index), stored.opening
        assert (opening.board.score, opening.to_move) == (expected.board.score, expected.to_move)
        assert (opening.board.dots, opening.board.free) == (
            expected.board.dots,
            expected.board.free,
        )


def test_a_set_up_position_starts_a_game_whose_record_reads_back(begin):
    tree = draft("")
    tree["steps"].append(
        {"parent": 0, "kind": "set-up", "blue": "cbbcdc", "red": "cc", "to_move": "blue"}
    )
    game = begin(tree)
    send(game, "blue", "move", position=0, move="cd", enclose=("cc",))
    assert game.blue_score == 1
    assert next(read(write(tree_of(game)))).tree.steps[-1].score == (1, 0)


def test_a_rematch_starts_from_the_same_position(client_of, member, other, begin):
    game = begin(draft())
    send(game, "red", "resign")
    for player in (member, other):
        address = client_of(player).post(f"/games/{game.pk}/rematch/").url
    again = Game.objects.get(pk=address.split("/")[2])
    assert (again.opening, again.pk != game.pk) == (game.opening, True)


@pytest.mark.parametrize("variant", ["no-territory", "old-standard"])
@pytest.mark.parametrize("form", ["/invitations/new/", "/computer/"])
def test_a_guest_starts_only_on_territory_rules(client_of, guest, variant, form):
    client = client_of(guest)
    address = form_address(client, draft(variant=variant), form)
    assert client.post(address).status_code == 403
    assert "comes from the position" in client.post(address, {"variant": "territory"}).text
    assert (Invitation.objects.count(), Game.objects.count()) == (0, 0)
    assert client.post(form_address(client, draft(), form)).status_code == 302


def test_the_computer_does_not_go_on_from_a_game_in_progress(client, member, other):
    moves = "cb cc bc gg dc gh ea fb"
    Match(member, other, now=timestamps.now_ms()).play(moves)
    answer = client.post(form_address(client, draft(moves), "/computer/"))
    assert (answer.status_code, Game.objects.count()) == (409, 1)


def test_a_lead_that_is_already_reached_cannot_be_the_one_that_wins(client_of, member):
    client = client_of(member)
    assert (
        "that lead already" in client.post(form_address(client, draft()), {"instant_win": 1}).text
    )


def test_what_is_no_position_to_play_is_refused(client_of, member):
    client = client_of(member)
    stopped = draft("cc dd", "no-territory")
    stopped["steps"].append({"parent": 2, "kind": "stop", "colour": "blue"})
    assert "STOP was pressed" in store(client, stopped).text
    assert "already has a dot" in store(client, draft("cc cc")).text
    assert not StartingPosition.objects.exists()
    for unknown in ("abc", "", "%00"):
        assert "no longer stored" in client.get(f"/invitations/new/?position={unknown}").text


def test_a_position_is_stored_once_and_goes_if_no_game_uses_it(client, begin):
    game = begin(draft())
    for moves in ("aa", "aa", CAPTURE):
        store(client, draft(moves))
    assert StartingPosition.objects.update(chosen_at=timezone.now() - timedelta(days=8)) == 2
    starting_positions.delete_unused_positions()
    assert StartingPosition.objects.get() == game.starting_position
