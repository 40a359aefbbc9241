"""Notes and conditional moves."""

import pytest

from games.play import conditional_moves
from tests.support.diagrams import BLUE, NO_TERRITORY, RED


@pytest.fixture
def ask(client_of):
    def post(player, game, name, **body):
        return client_of(player).post(f"{game.url}{name}/", body, content_type="application/json")

    return post


@pytest.fixture
def plan(ask):
    def add(player, game, line):
        position = game.events[-1]["position"] if game.events else 0
        return ask(player, game, "lines", position=position, add=line.split()).json()

    return add


def dots(game):
    return " ".join(event["dot"] for event in game.events if event["kind"] == "move")


def test_an_expected_move_is_answered_at_once_and_the_line_goes_on(
    ask, plan, correspondence_game, other
):
    game = correspondence_game()
    for line in ("aa bb cc dd", "aa bb ee ff", "gg hh"):
        plan(other, game, line)
    assert (dots(game.play("aa")), game.game.to_move) == ("aa bb", "blue")
    assert ask(other, game, "lines").json()["lines"] == [["cc", "dd"], ["ee", "ff"]]
    assert dots(game.play("ee gg")) == "aa bb ee ff gg"
    assert ask(other, game, "lines").json()["lines"] == []


def test_a_resent_move_is_answered_once(plan, correspondence_game, other):
    game = correspondence_game()
    plan(other, game, "aa bb cc dd")
    assert [game.send(BLUE, "move", id="1", position=0, move="aa").seq for _ in range(2)] == [1, 1]
    assert dots(game) == "aa bb"


def test_another_move_or_a_takeback_voids_the_lines(plan, correspondence_game, member):
    surprised, undone = correspondence_game().play("aa"), correspondence_game().play("aa")
    for game in (surprised, undone):
        plan(member, game, "bb cc")
    assert dots(surprised.play("ii hh bb")) == "aa ii hh bb"
    undone.send(RED, "accept", offer=undone.send(BLUE, "offer", kind="takeback").seq)
    assert dots(undone.play("aa bb")) == "aa aa bb"


def test_on_territory_rules_the_realms_must_be_those_expected_however_they_are_drawn(
    plan, correspondence_game, other
):
    for played, answer in (("cd.dccbbccddc", " aa"), ("cd", "")):
        game = correspondence_game().play("cb cc bc gg dc gh")
        plan(other, game, "cd.cbdccdbccb aa")
        assert dots(game.play(played)).endswith(f"cd{answer}")


def test_an_answer_can_capture_and_win(plan, correspondence_game, member):
    game = correspondence_game(instant_win=1, is_rated=True).play("cb cc bc gg dc")
    plan(member, game, "gh cd.cbdccdbccb")
    assert (game.play("gh").game.winner, game.game.sides.blue.rating_after) == ("blue", 1662)


def test_a_new_line_replaces_those_that_it_contradicts_or_extends(
    ask, plan, correspondence_game, other
):
    game = correspondence_game()
    for line in ("aa bb", "cc dd", "aa bb ee ff", "cc ii", "aa bb"):
        lines = plan(other, game, line)["lines"]
    assert lines == [["aa", "bb", "ee", "ff"], ["cc", "ii"]]
    assert ask(other, game, "lines", remove=lines[0]).json()["lines"] == lines[1:]


def test_what_cannot_be_planned_is_refused_with_its_reason(
    ask, plan, correspondence_game, member, other, monkeypatch
):
    game, stopped = correspondence_game(), correspondence_game(variant=NO_TERRITORY).play("aa ba")
    stopped.send(BLUE, "stop")
    monkeypatch.setattr(conditional_moves, "MAX_LINES", 1)
    plan(other, game, "hh ii")
    answers = {
        "plan-on-own-turn": plan(member, game, "aa bb"),
        "bad-line": plan(other, game, "aa bb cc"),
        "point-taken": plan(other, game, "aa aa"),
        "bad-notation": plan(other, game, "aa b"),
        "too-many-lines": plan(other, game, "aa bb"),
        "after-stop": plan(member, stopped, "cc dd"),
        "stale-position": ask(other, game, "lines", position=7, add=["aa", "bb"]).json(),
    }
    assert [answer["reason"] for answer in answers.values()] == [*answers]


def test_notes_and_lines_are_their_owner_s_alone(
    ask, plan, client, client_of, correspondence_game, member, other
):
    game = correspondence_game()
    ask(other, game, "notes", notes="</textarea> tajne", previous="")
    plan(other, game, "ih hi")
    assert "&lt;/textarea&gt; tajne" in client_of(other).get(game.url).text
    for reader in (client, client_of(member)):
        seen = reader.get(game.url).text + reader.get(f"/games/{game.id}.sgf").text
        assert ("tajne" in seen, '"ih"' in seen) == (False, False)
    assert "tajne" in client_of(other).get(game.won_by(BLUE).url).text
    assert "tajne" not in client_of(member).get(game.url).text


def test_a_stale_tab_overwrites_no_notes(ask, correspondence_game, other):
    game = correspondence_game()
    tries = [
        ("one", ""),
        ("one", ""),
        ("two", ""),
        ("x" * 10_001, "one"),
        ("\0", "one"),
        ("two", "one"),
    ]
    statuses = [
        ask(other, game, "notes", notes=new, previous=old).status_code for new, old in tries
    ]
    assert statuses == [200, 200, 409, 400, 400, 200]
