"""The "Lead" graph and the seats agree with the result."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.studying import open_board, try_moves
from tests.support.records import FOLDER, needs_records

TERRITORY = (
    "RU[Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,ScoreTerr=0,"
    "InstantWin=0]"
)
# Blue has closed one dot. Red has two in a pool that is not closed.
MOVES = (
    "AB[cb][bc][dc][ff][gf]AW[cc][fe][ge][ef][hf][fg];B[cd.cbdccdbccb];W[gg]TB[]TW[.fegehfggfgeffe]"
)


def counted(facts):
    return f"(;GM[40]SZ[9]{TERRITORY}{facts}{MOVES})"


def expect_graph_to_end_with(player, leader):
    """Each side's area is a staircase, whose last step has a height only if that side leads."""
    flat = re.compile(r"V-?0\.000H[\d.]+V0z$")
    behind = "red" if leader == "blue" else "blue"
    expect(player.page.locator(f".lead path.{leader}")).not_to_have_attribute("d", flat)
    expect(player.page.locator(f".lead path.{behind}")).to_have_attribute("d", flat)


def test_the_graph_plots_the_count_in_every_line(visit):
    reader = visit().importing(counted("RE[W+1]"))
    expect_graph_to_end_with(reader, "red")
    reader.expect_text("#lead", "Red +1")
    reader.press("Previous move")
    reader.expect_text("#lead", "Blue +1")
    try_moves(reader, "aa", "ab", "gg")
    expect_graph_to_end_with(reader, "red")
    reader.expect_text("#lead", "Red +1")

    friend = visit()
    friend.page.goto(reader.page.input_value("#link"))
    expect_graph_to_end_with(friend, "red")


@pytest.mark.parametrize(
    ("facts", "red", "lead"), [("RE[W+1]", 2, "Red +1"), ("KM[1.5]RE[W+2.5]", 3.5, "Red +2.5")]
)
def test_the_seats_show_the_score_that_decided_the_game(visit, facts, red, lead):
    reader = visit().importing(counted(facts))
    reader.expect_score(1, red)
    reader.expect_text("#final-score", "Free points in pools")
    expect(reader.page.locator("#final-score tr").last).to_have_text(f"Total1{red}")
    reader.expect_text("#lead", lead)
    reader.press("Previous move")
    reader.expect_score(1, 0)


def test_a_study_of_a_counted_game_shows_the_count_too(visit):
    member = visit().as_member().importing(counted("RE[W+1]"))
    member.press("Save")
    member.page.wait_for_url("**/studies/*/")
    member.expect_score(1, 2)


def test_the_graph_says_so_when_it_cannot_be_drawn(visit):
    reader = visit()
    reader.page.route("**/studies/leads/", lambda route: route.abort())
    open_board(reader, "size=9&line=Baa,Wbb")
    reader.expect_text("#no-leads", "did not answer")


@needs_records
def test_a_real_game_s_graph_ends_at_its_result(visit):
    reader = visit()
    reader.page.goto("/games/import/")
    reader.page.set_input_files("#file", Path(FOLDER) / "zagram-201753.sgf")
    reader.press("Import")
    reader.expect_board()
    expect_graph_to_end_with(reader, "blue")
    reader.expect_text("#lead", "Blue +157")
    reader.press("Previous move")
    reader.expect_text("#lead", "Blue +15")
