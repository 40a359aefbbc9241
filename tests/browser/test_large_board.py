"""39×32 on a phone, with one finger."""

from random import Random

import pytest
from playwright.sync_api import expect

from kropki import Point
from kropki.notation import read_point, write_point
from tests.browser.player import PHONE

LARGE = {"variant": "no-territory", "width": 39, "height": 32}
# How far from its aim a hasty thumb lands.
MISS_PX = 16
NUDGES = {(1, 0): "right", (-1, 0): "left", (0, 1): "down", (0, -1): "up"}


def square_px(player):
    return player.place_of("ba")[0] - player.place_of("aa")[0]


def is_in_view(player, point, margin_px=0):
    (x, y), box = player.place_of(point), player.page.locator("#board").bounding_box()
    inside = (x - box["x"], box["x"] + box["width"] - x, y - box["y"], box["y"] + box["height"] - y)
    return min(inside) >= margin_px


def wait_until_settled(player):
    """A view that has moved by itself takes no tap for a moment."""
    player.page.wait_for_timeout(650)


def previewed(player):
    return read_point(player.on_board(".previewed").get_attribute("data-point"))


def test_a_hasty_thumb_places_every_dot_where_it_meant_to(scene):
    table, random = scene(**PHONE), Random(13)
    blue = table.open("", **LARGE)
    assert square_px(blue) < 10
    blue.tap("tp")
    wait_until_settled(blue)
    assert square_px(blue) >= 24
    assert blue.page.locator("#board").bounding_box()["height"] > 0.5 * PHONE["viewport"]["height"]
    expect(blue.on_board(".dot")).to_have_count(0)

    aim, nudges = Point(19, 15), 0
    for number, reply in enumerate(["dc", "KD", "Jc", "eC", "uv"]):
        x, y = blue.place_of(write_point(aim))
        blue.press_at(
            (x + random.uniform(-MISS_PX, MISS_PX), y + random.choice((-MISS_PX, MISS_PX)))
        )
        while (at := previewed(blue)) != aim:
            way = (aim.x - at.x, 0) if aim.x != at.x else (0, aim.y - at.y)
            blue.button(f"Move the dot {NUDGES[way]}").tap()
            nudges += 1
        expect(blue.button("Confirm")).to_be_in_viewport(ratio=1)
        blue.button("Confirm").tap()
        table.red.wait_for(2 * number + 1)
        assert table.red.events[-1]["dot"] == write_point(aim)
        table.red.move(reply)
        expect(blue.dot(reply)).to_be_attached()
        wait_until_settled(blue)
        assert is_in_view(blue, reply, margin_px=40), "the view follows the opponent"
        at = read_point(reply)
        aim = Point(at.x + (2 if at.x < 20 else -2), at.y + (2 if at.y < 16 else -2))
    assert nudges >= 5
    assert blue.page.evaluate("scrollY") == 0


def test_a_nudge_passes_over_dots_and_stops_at_the_edge(scene):
    blue = scene(**PHONE).open("bb cb", **LARGE)
    wait_until_settled(blue)
    blue.tap("db")
    for _ in range(3):
        blue.button("Move the dot left").tap()
        assert previewed(blue) == Point(0, 1)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_it_opens_on_the_fight_and_shows_the_whole_board_when_that_matters(scene, motion):
    table = scene(**PHONE, reduced_motion=motion)
    blue = table.open("ee ef Hz Gz", **LARGE)

    def shows_whole_board():
        wait_until_settled(blue)
        return is_in_view(blue, "aa") and is_in_view(blue, "MF")

    assert not shows_whole_board()
    assert is_in_view(blue, "Gz", margin_px=100)
    blue.press("STOP")
    expect(blue.button("Yes, STOP")).to_be_visible()
    assert shows_whole_board()
    blue.press("Keep playing")
    assert not shows_whole_board()
    table.red.do("resign")
    blue.expect_end("Blue wins", "Resignation")
    assert shows_whole_board()


def test_a_mouse_gets_no_zoom_that_it_did_not_ask_for(scene):
    blue = scene(viewport=PHONE["viewport"]).open("ee ef", **LARGE)
    blue.move("tp")
    assert square_px(blue) < 10
