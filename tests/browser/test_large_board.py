"""39×32 on a phone, with fingers."""

import pytest
from playwright.sync_api import expect

from kropki import Point
from kropki.notation import read_point
from tests.browser.player import PHONE

LARGE = {"variant": "no-territory", "width": 39, "height": 32}
SIDEWAYS = {"width": 640, "height": 360}
# How far from its aim a hasty thumb lands.
MISS_PX = 16
_SETTLED = """async () => {
  const view = () => document.querySelector("#board").getAttribute("viewBox");
  for (let before; before !== view(); ) {
    before = view();
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
  }
}"""
# By the middle of each number and its font size, since the height of its box is the font's own.
_NUMBERS_IN_VIEW = """() => {
  const board = document.querySelector("#board").getBoundingClientRect();
  return [...document.querySelectorAll("#board .coordinates text")].flatMap((number) => {
    const { x, y, width, height } = number.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(number).fontSize) * number.getScreenCTM().a;
    const [across, down] = [x + width / 2, y + height / 2];
    const room = Math.min(
      across - board.left, board.right - across, down - board.top, board.bottom - down);
    return width && size > 8 && room >= size / 2 ? [[number.textContent, across, down]] : [];
  });
}"""


def square_px(player):
    return player.place_of("ba")[0] - player.place_of("aa")[0]


def is_in_view(player, point, margin_px=0):
    (x, y), box = player.place_of(point), player.page.locator("#board").bounding_box()
    inside = (x - box["x"], box["x"] + box["width"] - x, y - box["y"], box["y"] + box["height"] - y)
    return min(inside) >= margin_px


def previewed(player):
    return read_point(player.on_board(".previewed").get_attribute("data-point"))


def gesture(player, *strokes):
    """Each stroke is one finger's start and end on the screen."""
    session = player.page.context.new_cdp_session(player.page)
    for step in range(9):
        fingers = [
            {"id": number, "x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
            for number, (x, y, to_x, to_y) in enumerate(strokes)
        ]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_hasty_thumb_places_its_dot_where_it_meant_to(scene):
    table = scene(**PHONE)
    blue = table.open(**LARGE)
    assert square_px(blue) < 10
    blue.tap("tp")
    blue.page.evaluate(_SETTLED)
    assert square_px(blue) >= 24
    assert blue.page.locator("#board").bounding_box()["height"] > 0.5 * PHONE["viewport"]["height"]
    expect(blue.on_board(".dot")).to_have_count(0)

    x, y = blue.place_of("tp")
    blue.press_at((x + MISS_PX, y - MISS_PX))
    assert previewed(blue) == Point(20, 14)
    for way in ("left", "down"):
        blue.button(f"Move the dot {way}").tap()
    expect(blue.button("Confirm")).to_be_in_viewport(ratio=1)
    blue.button("Confirm").tap()
    table.red.wait_for(1)
    assert table.red.events[-1]["dot"] == "tp"

    table.red.move("dc")
    expect(blue.dot("dc")).to_be_attached()
    blue.page.evaluate(_SETTLED)
    assert is_in_view(blue, "dc", margin_px=40), "the view follows the opponent"
    assert blue.page.evaluate("scrollY") == 0


def test_gestures_place_nothing_and_a_zoomed_board_keeps_its_coordinates(scene):
    table = scene(**PHONE)
    blue = table.open(**LARGE)
    (x, y), whole_px = blue.place_of("tp"), square_px(blue)
    gesture(blue, (x - 20, y, x - 70, y), (x + 20, y, x + 70, y))
    assert square_px(blue) > 2.5 * whole_px
    gesture(blue, (x, y, x - 60, y - 40))
    moved_x, moved_y = blue.place_of("tp")
    assert moved_x < x - 30
    expect(blue.on_board(".dot")).to_have_count(0)

    numbers = blue.page.evaluate(_NUMBERS_IN_VIEW)
    assert [text for text, left, _ in numbers if left == pytest.approx(moved_x, abs=2)] == ["20"]
    assert [text for text, _, top in numbers if top == pytest.approx(moved_y, abs=2)] == ["16"]

    blue.tap("uq")
    expect(blue.on_board(".previewed", "uq")).to_be_attached()
    assert table.effects() == []
    confirm = blue.button("Confirm").bounding_box()
    for name in ("STOP", "Resign"):
        assert blue.button(name).bounding_box()["y"] > confirm["y"] + confirm["height"] + 44


def test_a_phone_held_sideways_shows_what_a_move_needs(scene):
    table = scene(**PHONE)
    table.blue.page.set_viewport_size(SIDEWAYS)
    blue = table.open("sp up", width=39, height=32)
    blue.page.evaluate(_SETTLED)
    blue.tap("tp")
    for part in (blue.page.locator("#board"), *map(blue.button, ("Zoom in", "Confirm"))):
        expect(part).to_be_in_viewport(ratio=1)

    blue.button("Resign").evaluate("button => button.scrollIntoView()")
    resign = blue.aim_at("Resign")
    blue.press("Resign")
    expect(blue.button("Yes, resign")).to_be_in_viewport(ratio=1)
    assert blue.button("Yes, resign").bounding_box()["y"] > resign[1]
