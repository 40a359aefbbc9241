import sys

import pytest
from playwright.sync_api import expect

from kropki import Game, Options, Start
from kropki.notation import write_point
from tests.browser import seeded_server
from tests.support import missed_capture
from tests.support.server import ROOT, Server

# A first answer may have to wait for the search to be compiled.
LONG_TIMEOUT = {"timeout": 240_000}


@pytest.fixture(scope="module")
def server(compiled_search, tmp_path_factory):
    command = sys.executable, seeded_server.__file__
    with Server(tmp_path_factory.mktemp("seeded"), command, PYTHONPATH=str(ROOT)) as server:
        yield server


def rehearse(game, level):
    """Plays until the computer, as Red, wants a count. Returns the dots."""
    dots = []
    while True:
        # Solid rows from the edge inwards cannot be captured, so little is left to fight for.
        dots.append(min(game.free_points(), key=lambda point: (point.y, point.x)))
        game.play(dots[-1])
        thought = seeded_server.think(game.position, dots, level)
        reply = thought.candidates[0].move
        dots.append(reply.dot)
        game.play(reply.dot, reply.own_rings)
        if thought.wants_count:
            return [write_point(dot) for dot in dots]


def test_a_game_against_the_computer_is_played_to_its_count(visit):
    # A move turns a proposal down, so the guest must know after which reply to wait for one.
    rehearsal = Game(Options(width=7, height=7, start=Start.EMPTY))
    dots = rehearse(rehearsal, level=3)
    guest = visit()
    guest.page.goto("/")
    guest.follow("More options")
    guest.fill(level="3", size="7", colour="blue", start="empty")
    guest.press("Start the game")
    for own, reply in zip(dots[::2], dots[1::2], strict=True):
        guest.move(own)
        expect(guest.dot(reply)).to_be_attached(**LONG_TIMEOUT)
    guest.expect_text("#prompt", "Red proposes a count")
    guest.press("Accept")
    guest.expect_end(f"Red wins by {-rehearsal.count()} dots", "Counted by agreement")
    guest.press("Play level 2")
    guest.expect_text("#seat-blue", "Computer, level 2")


@pytest.fixture
def reader(visit):
    """At the replay of a game in which Blue missed a capture."""
    blue, red = ("".join(f"[{write_point(dot)}]" for dot in dots) for dots in missed_capture.SET_UP)
    return visit().importing(f"(;GM[40]SZ[9]RU[Holes=1]AB{blue}AW{red};B[ia];W[dd])")


def test_a_review_finds_a_missed_capture_which_can_be_tried_again(reader):
    reader.page.get_by_label("Best moves").check()
    reader.press("Review")
    mistake = reader.page.get_by_role("button", name="Move 1: Blue lost about")
    expect(mistake).to_be_visible(**LONG_TIMEOUT)
    expect(reader.page.locator("#review-graph .mistake.blue")).to_be_visible()
    mistake.click()
    reader.press("Try again")
    expect(reader.on_board(".suggestion")).to_have_text(["?"])
    reader.click("ia")
    reader.expect_text("#prompt", "That is the move of the game.")
    reader.press("Show the answer")
    reader.expect_text("#prompt", "Better was column 4, row 4")
    expect(reader.on_board(".expected", "dd")).to_have_text("1")


def test_the_analysis_follows_the_board_and_never_shows_a_late_answer(reader):
    held = []
    reader.page.route("**/studies/suggest/", lambda route: held.append(route), times=1)
    with reader.page.expect_request("**/studies/suggest/"):
        reader.page.get_by_label("Best moves").check()
    reader.page.get_by_label("Who owns what").check()
    reader.press("First position")
    reader.page.route("**/studies/suggest/", lambda route: held.append(route), times=1)
    with reader.page.expect_request("**/studies/suggest/", **LONG_TIMEOUT):
        held[0].continue_()
    reader.expect_text("#prospects", "Thinking…")
    expect(reader.on_board(".suggestion, .ownership")).to_have_count(0)
    reader.page.unroute_all()

    expect(reader.on_board(".suggestion", "dd")).to_have_text("1")
    expect(reader.on_board(".ownership.blue")).to_be_visible()
    reader.page.get_by_role("button", name="1) 4·4").click()
    expect(reader.dot("dd")).to_be_attached()
