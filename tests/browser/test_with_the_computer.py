import sys

import pytest
from playwright.sync_api import expect

from kropki import Game, Options, Start
from kropki.notation import write_point
from tests.browser import seeded_server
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


def test_suggestions_and_a_review_find_a_capture_that_was_missed(visit):
    walls = "AB[cb][db][eb][bc][fc][cd][ed]AW[cc][dc][ec][de][df][dg][dh][di]"
    reader = visit().importing(f"(;GM[40]SZ[9]RU[Holes=1]{walls};B[ia];W[dd];B[ib];W[aa])")
    reader.press("Review")
    mistake = reader.page.get_by_role("button", name="Move 1: Blue lost about")
    expect(mistake).to_be_visible(**LONG_TIMEOUT)
    expect(reader.page.locator("#graph .mistake.blue").first).to_be_visible()
    mistake.click()
    expect(reader.on_board(".suggestion", "dd")).to_have_text("!")

    reader.press("First position")
    reader.press("Suggest a move")
    reader.page.get_by_role("button", name="1. column 4, row 4").click()
    expect(reader.dot("dd")).to_be_attached()
