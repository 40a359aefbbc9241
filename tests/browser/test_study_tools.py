"""Setting up a position, marking it, and reading comments."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import expect_dots, expect_moves, open_board, pick
from tests.support import users

REMARK = "Red should have run to the edge here, since Blue's wall is one dot short. " * 3
LABEL = "5%2C, &ż"


def test_a_link_opens_with_its_comment_whole_beside_the_board(visit, server):
    record = f"(;GM[40]SZ[20];B[dd];W[de]C[{REMARK}];B[ee]C[Good.];W[ff])"
    path = users.new_guest(server).post("/games/import/", text=record).headers["location"]
    for reader in (visit(), visit(**PHONE)):
        reader.page.goto(f"{path}?move=2")
        reader.expect_board()
        expect(reader.page.get_by_text(REMARK.strip())).to_be_in_viewport(ratio=1)
        expect(reader.page.locator("#board")).to_be_in_viewport(ratio=0.99)
        expect(reader.page.locator("textarea")).to_be_hidden()

        controls = reader.page.locator("[data-step=forward], #edit, #back-to-main").all()
        places = [control.bounding_box() for control in controls]
        reader.page.keyboard.press("ArrowRight")
        reader.expect_text("#comment-text", "Good.")
        assert [control.bounding_box() for control in controls] == places


def test_a_position_set_up_by_mouse_and_keyboard_outlasts_a_link_and_a_reload(visit):
    author = open_board(visit())
    page = author.page
    author.press("Blue dot")
    pick(author, "cb", "bc", "gg")
    author.press("Erase a dot")
    pick(author, "gg")
    author.press("Red to move")
    page.focus("#board")
    for key in ("r", "Enter", "t", "Enter", "ArrowDown", "f"):
        page.keyboard.press(key)
    page.keyboard.type(f"{LABEL}\n\n")

    def expect_position(player):
        expect(player.on_board(".mark.label", "ef")).to_have_text(LABEL)
        expect(player.on_board(".mark.triangle", "ee")).to_be_visible()
        expect(player.on_board(".dot.red:not(.ghost)", "ee")).to_be_attached()
        expect_dots(player, 3)
        expect(player.page.locator("#seat-red.to-move")).to_be_visible()
        expect_moves(player, "Set-up")

    expect_position(author)
    friend = visit()
    friend.page.goto(page.input_value("#link"))
    expect_position(friend)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect_position(author)
