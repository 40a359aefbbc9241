"""Pointing at the board: with arrows, and with coordinates in a chat."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import expect_dots, open_board


def test_double_clicks_draw_one_arrow_that_outlasts_a_reload(visit):
    author = open_board(visit())
    author.page.focus("#board")
    author.page.keyboard.press("w")
    author.page.mouse.dblclick(*author.place_of("cd"))
    author.hover("gf")
    expect(author.on_board(".arrow-preview")).to_be_visible()
    author.page.mouse.dblclick(*author.place_of("gf"))
    expect(author.on_board(".start")).to_have_count(0)
    author.page.reload()
    expect(author.on_board(".mark.arrow[data-to=gf]", "cd")).to_be_visible()


def test_a_double_tap_on_coordinates_brings_their_point_into_view_and_plays_nothing(visit, table):
    blue, red = table(blue=visit(**PHONE).as_member(), size="39x32")
    blue.page.locator("[data-zoom]").last.click()
    red.send_chat("What about 37-3?")
    place = blue.aim_at("37-3")
    first = blue.press_at(place)
    blue.press_at(place, at=first + 0.15)
    expect(blue.on_board(".spotlight circle")).to_be_in_viewport(ratio=1)
    expect(blue.on_board(".previewed")).to_have_count(0)
    expect_dots(blue, 0)
