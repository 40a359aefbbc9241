"""Long words, large text and long comments leave room for what matters."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.puzzles.shipped import shipped_puzzles
from tests.support.puzzles import add_to_site

COMMENT = "A long comment on this move, which runs on. " * 6


def test_the_rules_do_not_scroll_sideways_in_polish_with_large_text(visit):
    page = visit(**PHONE, locale="pl").page
    page.goto("/rules/")
    expect(page.locator(".score-table")).to_be_attached()
    for percent in (125, 150, 200):
        page.evaluate(f"document.documentElement.style.fontSize = '{percent}%'")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_comment_leaves_five_rows_of_moves_on_a_laptop(visit):
    page = visit().importing(f"(;FF[4]GM[40]SZ[15];B[aa]C[{COMMENT}])").page
    moves = page.locator("#moves")
    expect(moves).to_be_in_viewport(ratio=1)
    row = moves.get_by_role("button").last
    assert moves.bounding_box()["height"] >= 5 * row.bounding_box()["height"] - 1


def test_confirm_is_in_view_and_covers_no_row_of_a_puzzle_with_a_long_goal(visit, server):
    problem = max(shipped_puzzles(), key=lambda each: len(each.goal.sentence.render(str)))
    solver = visit(**PHONE | {"viewport": {"width": 360, "height": 600}}, locale="pl")
    solver.page.goto(server.backstage(add_to_site, problem))
    solver.expect_board()
    solver.tap("aa")
    expect(solver.page.locator(".confirm .primary")).to_be_in_viewport(ratio=0.99)
    board, confirm = (solver.page.locator(part).bounding_box() for part in ("#board", ".confirm"))
    assert board["y"] >= 0
    assert board["y"] + board["height"] <= confirm["y"]
