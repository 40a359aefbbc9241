"""Games against the computer, and its advice, whose pages' logic is tested in tests/js."""

import pytest
from playwright.sync_api import expect

from kropki import Game, Options, Start
from kropki.notation import write_point
from tests.browser import seeded_server
from tests.browser.studying import expect_dots, pick
from tests.support import missed_capture
from tests.support.server import Server

# A first answer may have to wait for the search to be compiled.
LONG_TIMEOUT = {"timeout": 240_000}


@pytest.fixture(scope="module")
def server(compiled_search, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("seeded"), prepare=seeded_server.prepare) as server:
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


@pytest.mark.slow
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
    guest.expect_text("#status", "Counted by agreement")
    lead = rehearsal.count()
    suggested = 3 + (lead > 0) - (lead < 0)
    guest.press(f"Play level {suggested}")
    guest.expect_text("#seat-blue", f"Computer, level {suggested}")


def test_it_takes_over_a_settled_old_standard_position_and_proposes_the_end(visit):
    # Only the corners are free.
    blue, red = "AB[ba:da][ab:eb][ac:bc]", "AW[cc:ec][ad:ed][be:de]"
    rules = "RU[Punish=0,Holes=1,MustSurr=1,MinArea=1,Stop=0]"
    member = visit().as_member().importing(f"(;GM[40]SZ[5]{rules}{blue}{red}PL[B])")
    member.unfold("Play from here")
    member.press("With the computer")
    member.press("Start the game")
    member.move("aa")
    expect(member.button("Accept")).to_be_visible(**LONG_TIMEOUT)
    member.press("Accept")
    member.expect_end("Draw", "Ended by agreement")


def test_a_review_finds_a_missed_capture_and_the_analysis_goes_on_from_it(visit):
    blue, red = ("".join(f"[{write_point(dot)}]" for dot in dots) for dots in missed_capture.SET_UP)
    reader = visit().importing(f"(;GM[40]SZ[9]RU[Holes=1]AB{blue}AW{red};B[ia];W[dd])")
    reader.press("Review")
    mistake = reader.page.get_by_role("button", name="Move 1: Blue lost about")
    expect(mistake).to_be_visible(**LONG_TIMEOUT)
    expect(reader.page.locator("#graph .mistake.blue")).to_be_visible()
    reader.press_on(mistake)
    reader.press("Try again")
    pick(reader, "ia")
    reader.expect_text("#prompt", "That is the move of the game.")
    reader.press("Show the answer")
    reader.expect_text("#prompt", "Better was 4·4")
    expect(reader.on_board(".expected", "dd")).to_have_text("1")

    # Which move is the best depends on how long a busy machine lets the computer think.
    reader.page.get_by_label("Best moves").check()
    reader.page.get_by_label("Likely territory").check()
    expect(reader.on_board(".ownership.blue")).to_be_visible(**LONG_TIMEOUT)
    reader.press_on(reader.page.locator("#suggestions button").first)
    expect_dots(reader, sum(map(len, missed_capture.SET_UP)) + 1)
