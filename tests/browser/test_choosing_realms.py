import pytest
from playwright.sync_api import expect

from tests.browser.player import play


@pytest.fixture
def two_diamonds(table):
    """Blue to move, where a dot on dc would surround both cc and ec."""
    blue, red = table()
    play(blue, red, "cb cc bc ec cd ii eb hi fc gi ed fi")
    return blue, red


def test_one_move_closes_a_drawn_ring_and_a_pointed_dot(two_diamonds):
    blue, red = two_diamonds
    blue.click("cb", "dc", "cd", "bc", "cb")
    expect(blue.on_board(".dot.ghost", "dc")).to_be_attached()
    blue.click("ec")
    expect(blue.on_board(".ring")).to_have_count(2)
    blue.click("aa")
    blue.expect_text("#refusal", "Your dot goes there.")
    blue.press("Play the move")
    red.expect_score(2, 0)
    expect(red.on_board(".realm")).to_have_count(2)


def test_a_choice_can_be_cancelled_and_closed_later(two_diamonds):
    blue, red = two_diamonds
    blue.click("cc")
    expect(blue.on_board(".completing", "dc")).to_be_attached()
    blue.click("aa")
    blue.expect_text("#refusal", "would not close")
    blue.press("Cancel")
    blue.click("cb", "dc")
    blue.page.keyboard.press("Escape")
    expect(blue.on_board(":is(.ring, .path, .chosen)")).to_have_count(0)
    play(blue, red, "dc ei")
    blue.expect_score(0, 0)

    expect(blue.on_board(".closable")).to_have_count(2)
    blue.click("cc", "ec", "cc")
    blue.move("aa")
    red.expect_score(1, 0)
    expect(red.on_board(".dot.dead", "ec")).to_be_attached()


def test_a_wrong_click_says_why(two_diamonds):
    blue, _ = two_diamonds
    blue.hover("dc")
    expect(blue.on_board(".soon-closable")).to_have_count(2)
    for clicks, why in [
        (["ii"], "cannot be surrounded"),
        (["cb", "fc"], "next to the one before"),
        (["cc"], "only your own live dots"),
        (["db", "da"], "only one free point"),
    ]:
        blue.click(*clicks)
        blue.expect_text("#refusal", why)


def test_a_refused_dot_is_taken_back_with_the_reason(table):
    blue, red = table()
    play(blue, red, "cb ii bc hi cd gi")
    blue.click("cb", "dc", "cd", "bc", "cb", "dc")
    blue.expect_text("#refusal", "A ring must hold at least one live enemy dot.")
    expect(blue.on_board(".dot:not(.ghost)", "dc")).to_have_count(0)
    blue.press("Cancel")
    blue.move("dc")
