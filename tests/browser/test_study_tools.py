"""Setting up a position, marking it, and reading comments."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import expect_dots, expect_moves, open_board, try_moves
from tests.support import users
from tests.support.proxy import Proxy

MARKED = (
    "(;GM[40]FF[4]SZ[9]RU[russian]AN[Teacher <i>]KM[0.5];B[dd];W[de]"
    "TR[ee]SQ[dd]CR[de]MA[aa]LB[ed:A][ff:<b>]C[Play at A, not on the triangle.])"
)
REMARK = "Red should have run to the edge here, since Blue's wall is one dot short. " * 3


def expect_marks(player, **marks):
    """By point: a shape's name, or a label's text."""
    expect(player.on_board(".mark")).to_have_count(len(marks))
    for point, mark in marks.items():
        if mark in ("triangle", "square", "circle", "cross"):
            expect(player.on_board(f".mark.{mark}", point)).to_be_visible()
        else:
            expect(player.on_board(".mark.label", point)).to_have_text(mark)


def press_keys(player, keys):
    for key in keys.split():
        player.page.keyboard.press(key)


def test_a_record_s_marks_annotator_and_komi_are_shown(visit):
    reader = visit().importing(MARKED)
    reader.expect_text("main", "Annotated by Teacher <i>")
    reader.expect_text("#komi", "0.5")
    expect_marks(reader, ee="triangle", dd="square", de="circle", aa="cross", ed="A", ff="<b>")
    reader.expect_text("#marks-text", "column 5, row 5: triangle.")
    reader.press("Previous move")
    expect_marks(reader)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_link_opens_with_its_comment_whole_beside_the_board(visit, server, device):
    record = f"(;GM[40]SZ[20];B[dd];W[de]C[{REMARK}];B[ee]C[Good.];W[ff])"
    path = users.new_guest(server).post("/games/import/", text=record).headers["location"]
    with Proxy(server, delay=0.05) as proxy:
        reader = visit(proxy.url, **device)
        reader.page.goto(f"{path}?move=2")
        reader.expect_board()
        expect(reader.page.get_by_text(REMARK.strip())).to_be_in_viewport(ratio=1)
        expect(reader.page.locator("#board")).to_be_in_viewport(ratio=0.99)
        expect(reader.page.locator("textarea")).to_be_hidden()

        controls = reader.page.locator("[data-step=forward], #undo, #remove").all()
        places = [control.bounding_box() for control in controls]
        reader.press("Next move")
        reader.expect_text("#comment-text", "Good.")
        assert [control.bounding_box() for control in controls] == places


def test_a_set_up_position_with_marks_outlasts_links_reloads_and_saving(visit, server):
    with Proxy(server, delay=0.05) as proxy:
        author = open_board(visit(proxy.url).as_member())
        page = author.page
        author.press("Blue dot")
        author.click("cb", "bc", "dc", "hh", "hh")
        author.press("Red dot")
        author.click("cc", "hh", "gg")
        author.press("Erase a dot")
        author.click("gg")
        author.press("Red to move")
        author.press("Triangle")
        author.click("cc", "cc")
        author.press("Letter")
        author.click("cd", "cd", "ee")
        author.press("Label")
        page.keyboard.type("5%2C, &ż")
        author.click("gb")

        def expect_position(player):
            expect_marks(player, cc="triangle", cd="A", ee="B", gb="5%2C, &ż")
            expect_dots(player, 5)
            expect(player.on_board(".dot.red:not(.ghost)")).to_have_count(2)
            expect(player.page.locator("#seat-red.to-move")).to_be_visible()
            expect_moves(player, "Set-up")

        expect_position(author)
        friend = visit()
        friend.page.goto(page.input_value("#link").removeprefix(proxy.url))
        expect_position(friend)
        picture = friend.page.get_by_role("link", name="SVG").get_attribute("href")
        assert "5%2C, &amp;ż" in friend.page.request.get(picture).text()
        page.reload()
        expect_position(author)
        with page.expect_download() as download:
            author.press("SGF with my changes")
        author.press("Save")
        page.wait_for_url("**/studies/*/")
        expect_position(author)

    friend.importing(Path(download.value.path()).read_text())
    expect_marks(friend, cc="triangle", cd="A", ee="B", gb="5%2C, &ż")
    expect_dots(friend, 5)


def test_erasing_a_ring_s_dot_opens_its_realm_in_that_line_only(visit):
    author = open_board(visit(**PHONE), "size=9&variant=no-territory&line=Bcb,Wcc,Bbc,Bdc,Bcd")
    author.expect_score(1, 0)
    author.page.get_by_role("button", name="Erase a dot").tap()
    author.tap("cb")
    author.expect_score(0, 0)
    expect(author.on_board(".realm, .dead")).to_have_count(0)
    author.page.get_by_role("button", name="Play moves").tap()
    author.tap("cb")
    expect(author.on_board(".dot.red", "cb")).to_be_attached()
    author.page.locator(".slider").fill("5")
    expect(author.on_board(".dot.blue", "cb")).to_be_attached()
    expect(author.on_board(".realm")).to_have_count(1)

    author.press("Next move")
    author.press("Blue dot")
    author.tap("hh")
    expect_moves(author, "1 3·2", "2 3·3", "3 2·3", "4 4·3", "5 3·4", "Set-up", "6 3·2", "Set-up")
    author.press("Erase a dot")
    author.tap("hh")
    expect(author.page.locator("#moves button")).to_have_count(7)
    author.press("STOP")
    author.expect_text("#moves [aria-current]", "STOP")
    assert author.page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_tools_work_from_the_keyboard(visit):
    author = open_board(visit())
    keyboard = author.page.keyboard
    author.page.focus("#board")
    press_keys(author, "r Enter ArrowRight b Enter n Enter ArrowDown Enter f")
    keyboard.type("ko")
    press_keys(author, "Enter ArrowDown Enter")
    expect_marks(author, fe="1", ff="2", fg="ko")
    author.expect_text(".announcements", "column 6, row 7: label ko.")
    press_keys(author, "d Enter Control+z Control+z Control+Shift+z ArrowUp Enter Escape")
    expect_marks(author, fe="1", fg="ko")
    try_moves(author, "aa")
    expect_moves(author, "Set-up", "1 1·1")


def test_a_comment_is_kept_when_its_writer_steps_away(visit):
    author = open_board(visit(), "size=9&line=Baa,Wbb")
    author.press("Add a comment")
    author.page.keyboard.type("<b>Why?")
    author.press("Previous move")
    expect(author.page.locator("#comment")).to_be_hidden()
    author.press("Next move")
    expect(author.page.get_by_text("<b>Why?")).to_be_visible()
    author.press("Undo")
    expect(author.page.locator("#comments")).to_be_hidden()


def test_set_ups_in_a_record_s_branches_are_shown(visit):
    branches = "(;B[ee];W[ed])(;AW[gg]AE[dd]C[Suppose so];B[dd])"
    reader = visit().importing(f"(;GM[40]SZ[9]RU[russian];B[dd];W[de]{branches})")
    reader.press("Set-up")
    reader.expect_text("#comment-text", "Suppose so")
    expect(reader.on_board(".dot.red")).to_have_count(2)
    expect(reader.dot("dd")).to_have_count(0)
    reader.press("Next move")
    reader.page.goto(reader.page.input_value("#link"))
    expect_dots(reader, 3)
    expect_moves(reader, "1 4·4", "2 4·5", "3 5·5", "Set-up", "3 4·4", "4 5·4")
