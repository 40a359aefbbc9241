"""Who gets suggestions and reviews, and on which positions."""

import json
from random import Random

import pytest

from games.models import Game
from kropki import Point, Variant
from kropki.clock import TimeControl
from kropki.notation import write_point, write_points
from runtime import timestamps
from studies.models import Review
from studies.reviews import pooled, turning_points
from tests.support import missed_capture
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.reviewing import reviewed, think_in_this_process

SIZE = (13, 11)
ADVISED, SEATED, RUNNING = "advised", "games against people", "game in progress"


def scattered(seed, count):
    points = [Point(x, y) for x in range(SIZE[0]) for y in range(SIZE[1])]
    return Random(seed).sample(points, count)


DOTS = scattered(1, 60)


@pytest.fixture(autouse=True)
def _hasty_computer(compiled_search, monkeypatch):
    think_in_this_process(monkeypatch)
    monkeypatch.setattr(pooled, "SCAN_PLAYOUTS", 2)
    monkeypatch.setattr(turning_points, "EXAMINED_FOR_EACH_SIDE", 0)


@pytest.fixture
def playing(member, other):
    def start(dots, blue=member, red=other, **options):
        game = Match(
            blue, red, width=SIZE[0], height=SIZE[1], **{"now": timestamps.now_ms()} | options
        )
        return game.play(" ".join(map(write_point, dots)))

    return start


def outcome(response):
    if response.status_code == 200:
        return ADVISED
    return next((why for why in (SEATED, RUNNING) if why in response.text), response.text)


def suggestion(client, dots, size=SIZE, colours=("blue", "red"), as_set_up=False, **more):
    tree = {"variant": "territory", "width": size[0], "height": size[1], "steps": [{"parent": -1}]}
    texts = [write_point(Point(*dot)) for dot in dots]
    if as_set_up:
        tree["set_up"] = {colour: "".join(texts[at::2]) for at, colour in enumerate(colours)}
    else:
        tree["steps"] += [
            {"parent": at, "kind": "move", "colour": colours[at % 2], "dot": dot}
            for at, dot in enumerate(texts)
        ]
    question = json.dumps({"tree": tree, **more})
    return outcome(client.post("/studies/suggest/", question, "application/json"))


def imported(client, dots):
    moves = "".join(f";{'BW'[at % 2]}[{write_point(dot)}]" for at, dot in enumerate(dots))
    record = f"(;GM[40]RU[Punish=0,Holes=1,AddTurn=0]SZ[{SIZE[0]}:{SIZE[1]}]DT[2001-01-01]{moves})"
    return client.post("/games/import/", {"text": record}).url


def review(client, url):
    return outcome(reviewed(client, url))


def test_a_seated_player_gets_no_advice_on_anything_until_the_game_ends(playing, member, client_of):
    client = client_of(member)
    finished = playing(scattered(2, 4)).won_by(BLUE)
    assert review(client, finished.url) == ADVISED
    running = playing([])
    assert (suggestion(client, DOTS[:9]), review(client, finished.url)) == (SEATED, SEATED)
    running.won_by(BLUE)
    assert (suggestion(client, DOTS[:9]), review(client, finished.url)) == (ADVISED, ADVISED)


def test_a_game_against_the_computer_closes_only_its_own_position(
    playing, member, client_of, client
):
    game = playing(DOTS[:2], red=None, level=1)
    assert suggestion(client_of(member), DOTS[:2]) == RUNNING
    assert suggestion(client_of(member), scattered(2, 9)) == ADVISED
    game.play(" ".join(map(write_point, DOTS[2:10])))
    assert suggestion(client, DOTS[:10]) == RUNNING


def test_a_running_game_has_no_review_and_no_button(playing, client):
    game = playing(DOTS[:2])
    assert review(client, game.url) == RUNNING
    assert "Best moves" not in client.get(game.url).text


@pytest.mark.parametrize(("played", "few"), [(9, 3), (24, 8), (40, 12)])
def test_nobody_is_advised_within_a_few_moves_of_a_running_game(playing, client, played, few):
    playing(DOTS[:played])
    for count in (played + 1, played + few, played - few):
        assert suggestion(client, DOTS[:count]) == RUNNING
    assert suggestion(client, [DOTS[-1], *DOTS[1:played]]) == RUNNING
    for count in (played + few + 1, played - few - 1):
        assert suggestion(client, DOTS[:count]) == ADVISED
    assert suggestion(client, scattered(2, played)) == ADVISED


@pytest.mark.parametrize("as_set_up", [False, True])
def test_a_copy_is_known_turned_mirrored_and_with_the_colours_swapped(playing, client, as_set_up):
    playing(DOTS[:12])
    size, dots = SIZE, DOTS[:13]
    for _ in range(4):
        size, dots = size[::-1], [(size[1] - 1 - y, x) for x, y in dots]
        for copy in (dots, [(size[0] - 1 - x, y) for x, y in dots]):
            for colours in (("blue", "red"), ("red", "blue")):
                assert suggestion(client, copy, size, colours, as_set_up) == RUNNING


def test_a_copy_is_known_anywhere_on_a_larger_board(playing, client):
    playing(DOTS[:20])
    assert suggestion(client, [(x + 39, 51 - y) for x, y in DOTS[:22]], (52, 52)) == RUNNING


@pytest.mark.parametrize(("played", "few"), [(6, 1), (9, 1), (10, 3), (19, 6)])
@pytest.mark.parametrize(("size", "shift"), [((14, 12), 0), ((20, 20), 5)])
def test_a_short_game_is_known_on_another_board(playing, client, played, few, size, shift):
    playing(DOTS[:played])
    copy = [(x + shift, y + shift) for x, y in DOTS]
    outcomes = [suggestion(client, copy[: played + more], size) for more in (0, few, few + 1)]
    assert outcomes == [RUNNING, RUNNING, ADVISED]


def test_a_copy_is_known_when_a_set_up_step_makes_it(playing, client):
    playing(DOTS[:24])
    blue, red = ("".join(f"[{write_point(dot)}]" for dot in DOTS[at:24:2]) for at in (0, 1))
    last = write_point(DOTS[-1])
    record = f"(;GM[40]SZ[13:11];B[{last}];AB{blue}AW{red}AE[{last}];B[{last}])"
    assert review(client, client.post("/games/import/", {"text": record}).url) == RUNNING


def test_common_openings_stay_open(playing, client):
    playing(DOTS[:5])
    assert suggestion(client, DOTS[:5]) == ADVISED


@pytest.mark.parametrize(("played", "copied"), [(10, 11), (24, 25), (24, 60)])
def test_an_import_of_a_running_game_is_reviewed_only_after_it(playing, client, played, copied):
    game = playing(DOTS[:played])
    copy = imported(client, DOTS[:copied])
    assert review(client, copy) == RUNNING
    game.won_by(BLUE)
    assert review(client, copy) == ADVISED


def test_a_stored_review_is_withheld_once_the_game_reaches_its_position(playing, client):
    game = playing(DOTS[:4])
    copy = imported(client, DOTS[:12])
    assert review(client, copy) == ADVISED
    game.play(" ".join(map(write_point, DOTS[4:11])))
    assert review(client, copy) == RUNNING


def test_a_long_game_is_not_locked_by_sharing_an_opening(playing, client):
    playing(DOTS[:10])
    assert review(client, imported(client, DOTS[:30])) == ADVISED


def test_copying_a_finished_game_locks_it_only_for_the_copiers(playing, client, client_of, member):
    finished = playing(DOTS[:26]).won_by(BLUE)
    record = imported(client, DOTS[:26])
    playing(DOTS[:24], now=timestamps.now_ms() + 1000)
    assert [review(client, url) for url in (finished.url, record)] == [ADVISED, ADVISED]
    assert suggestion(client, DOTS[:24], game=finished.id) == ADVISED
    assert suggestion(client, [*DOTS[:24], DOTS[-1]], game=finished.id) == RUNNING
    assert review(client_of(member), finished.url) == SEATED
    assert suggestion(client_of(member), DOTS[:24], game=finished.id) == SEATED


@pytest.mark.parametrize(("firsts", "expected"), [(1, ADVISED), (2, RUNNING)])
def test_of_two_games_played_side_by_side_the_one_that_led_is_the_original(
    playing, client, firsts, expected
):
    """The game that will end has each dot first, or only each second one, as a cheat's would."""
    ending, running = playing([]), playing([])
    for at, dot in enumerate(DOTS[:24]):
        ending.now = running.now = running.now + 100
        (running if at % firsts == 0 else ending).now += 10
        for game in (ending, running):
            game.play(write_point(dot))
    ending.won_by(BLUE)
    assert review(client, ending.url) == expected
    assert suggestion(client, DOTS[:24], game=ending.id) == expected


def test_games_that_cannot_be_near_are_never_read(playing, client, django_assert_max_num_queries):
    pattern = playing(DOTS[:24]).game
    columns = Game.objects.filter(pk=pattern.pk).values().get()
    counts = [*range(6), *range(40, 140)] * 10
    Game.objects.bulk_create(
        Game(**columns | {"id": f"{at}", "moves": moves}) for at, moves in enumerate(counts)
    )
    with django_assert_max_num_queries(3):
        assert suggestion(client, DOTS[:25]) == RUNNING
    with django_assert_max_num_queries(3):
        assert suggestion(client, scattered(2, 25)) == ADVISED


def test_trying_again_is_guarded_like_the_review_and_like_a_suggestion(
    playing, client, client_of, member
):
    running, copy = playing(DOTS[:4]), imported(client, DOTS[:30])
    line = [{"kind": "move", "colour": "blue", "dot": write_point(DOTS[-1]), "realms": []}]
    mistakes = [{"move": number, "better": line[0]["dot"], "line": line} for number in (1, 11)]
    Review.objects.create(game_id=copy.split("/")[2], mistakes=mistakes)

    def tried(asker, number):
        body = json.dumps({"move": number, "choice": {"move": line[0]["dot"]}})
        return outcome(asker.post(f"{copy}review/try/", body, "application/json"))

    assert (tried(client, 11), tried(client_of(member), 11)) == (ADVISED, SEATED)
    running.play(" ".join(map(write_point, DOTS[4:10])))
    assert (tried(client, 1), tried(client, 11)) == (ADVISED, RUNNING)
    running.play(" ".join(map(write_point, DOTS[10:24])))
    assert tried(client, 1) == RUNNING


@pytest.mark.parametrize("variant", Variant)
def test_every_rule_set_has_best_moves_and_a_map_at_each_depth(client, variant):
    blue, red = map(write_points, missed_capture.SET_UP)
    tree = {"variant": variant, "width": 9, "height": 9, "steps": [{"parent": -1}]}

    def answer(depth):
        question = {"tree": tree | {"set_up": {"blue": blue, "red": red}}, "depth": depth}
        return client.post("/studies/suggest/", json.dumps(question), "application/json")

    quick, deep = answer(0).json(), answer(2).json()
    assert (quick["is_final"], deep["is_final"], answer(3).status_code) == (False, True, 400)
    assert deep["moves"][0].keys() == {"dot", "win_chance", "lead", "line"}
    assert deep["blue"].keys() == {"lead", "win_chance"}
    assert len(deep["ownership"]) == 81


@pytest.mark.parametrize(("komi", "sign"), [("60", -1), ("-60", 1)])
def test_a_suggestion_counts_komi(client, komi, sign):
    tree = {"variant": "territory", "width": 7, "height": 7, "steps": [{"parent": -1}]}
    question = json.dumps({"tree": tree | {"facts": {"KM": komi}}})
    best = client.post("/studies/suggest/", question, "application/json").json()["moves"][0]
    assert best["lead"] * sign > 40
    assert best["win_chance"] == (sign > 0)


def test_a_correspondence_game_is_guarded_but_stops_no_other_advice(
    client, client_of, member, playing
):
    playing(DOTS[:30], control=TimeControl.correspondence(3))
    for asker in (client, client_of(member)):
        assert suggestion(asker, DOTS[:30]) == RUNNING
        assert suggestion(asker, scattered(2, 30)) == ADVISED
