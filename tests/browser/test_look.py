"""The board's look, sounds, tips, the end of a game, and the study board's layout."""

import re

import pytest
from playwright.sync_api import expect

from kropki.clock import TimeControl
from tests.browser.player import PHONE, play
from tests.browser.studying import press_twice
from tests.support.clients import PASSWORD, fresh_nick
from tests.support.waiting import eventually

BEFORE_A_CAPTURE = "cb cc bc gg dc gh"
_LOOK = """(board) => {
  const dot = board.querySelector(".dot.red:not(.dead)");
  const realm = board.querySelector(".realm.blue");
  const [ofDot, ofRealm] = [dot, realm].map((each) => getComputedStyle(each));
  return {
    radius: Math.round(100 * (dot.r.baseVal.value + parseFloat(ofDot.strokeWidth) / 2)),
    ink: ofDot.stroke,
    isHollow: ofDot.fill !== ofDot.stroke,
    isHatched: ofRealm.fill.startsWith("url"),
    line: ofRealm.strokeWidth,
    hasCoordinates: getComputedStyle(board.querySelector(".coordinates")).display !== "none",
  };
}"""
_LISTEN = """
  window.notes = [];
  window.AudioContext = class extends AudioContext { get state() { return "running"; } };
  OscillatorNode.prototype.start = function () { notes.push([this.type, this.frequency.value]); };
  OscillatorNode.prototype.stop = () => {};
  const ramp = AudioParam.prototype.linearRampToValueAtTime;
  AudioParam.prototype.linearRampToValueAtTime = function (peak, at) {
    window.peak = peak;
    return ramp.call(this, peak, at);
  };
"""


def test_the_preview_shows_each_choice_at_once_and_the_table_shows_the_same(scene):
    table = scene()
    blue = table.blue
    blue.page.goto("/accounts/preferences/")
    standard = blue.page.locator("#sample").evaluate(_LOOK)
    assert (standard["isHollow"], standard["isHatched"]) == (False, False)
    expect(blue.button("Standard")).to_have_attribute("aria-pressed", "true")
    blue.fill(dot_size="small", line_width="thick", dots="hollow", realms="hatched")
    blue.fill(coordinates="off", palette="custom", red_ink="#008000")
    chosen = blue.page.locator("#sample").evaluate(_LOOK)
    assert [name for name in standard if chosen[name] == standard[name]] == []
    assert chosen["ink"] == "rgb(0, 128, 0)"
    blue.press("Save")
    blue.expect_text(".flash", "Saved.")
    table.open(f"{BEFORE_A_CAPTURE} cd", variant="old-standard")
    assert blue.page.locator("#board").evaluate(_LOOK) == chosen


def test_each_event_has_the_sound_that_was_chosen(scene):
    table = scene()
    sounds = {"own_move_sound": "off", "move_sound": "bell", "volume": 100, "low_time_seconds": 300}
    table.people[0].post("/accounts/preferences/", **sounds)
    table.blue.page.add_init_script(_LISTEN)
    blue = table.open("cc dd", control=TimeControl(304_000))

    def heard():
        return blue.page.evaluate("notes.splice(0)")

    assert heard() == []
    assert eventually(heard) == [["triangle", 988]] * 3, "five minutes are low time"
    assert blue.page.evaluate("peak") == 1
    blue.move("ee")
    assert heard() == []
    table.red.wait_for(3)
    table.red.move("ff")
    blue.expect_turn()
    assert heard()[:2] == [["sine", 660], ["sine", 1815]]


@pytest.mark.parametrize(("motion", "is_animated"), [("no-preference", True), ("reduce", False)])
def test_a_capture_is_animated_unless_motion_is_reduced(scene, motion, is_animated):
    blue = scene(reduced_motion=motion).open(BEFORE_A_CAPTURE, variant="old-standard")
    blue.move("cd")
    for shape in (blue.on_board(".realm"), blue.dot("cc")):
        name = shape.evaluate("shape => getComputedStyle(shape).animationName")
        assert (name != "none") == is_animated


def test_the_tip_on_capturing_stops_once_it_has_been_used(scene):
    table = scene()
    blue = table.open(BEFORE_A_CAPTURE)
    blue.expect_text("#status", "To capture")
    blue.click("cc")
    blue.move("cd")
    table.open(BEFORE_A_CAPTURE)
    expect(blue.page.locator("#status")).to_have_text("Your turn")


def test_rare_actions_are_folded_away_and_a_double_click_opens_them(scene):
    blue = scene().open(BEFORE_A_CAPTURE)
    shown = blue.page.locator("#actions button:visible")
    expect(shown).to_have_text(["Propose a count", "Resign", "More"])
    press_twice(blue, "More")
    expect(blue.button("More")).to_have_attribute("aria-expanded", "true")
    expect(shown).to_have_count(6)


def test_the_end_says_who_won_why_the_score_and_the_rating(table, visit):
    blue, red = table(
        red=visit(**PHONE).as_member().choose(confirmation="never"),
        stakes="rated",
        variant="old-standard",
    )
    play(blue, red, f"{BEFORE_A_CAPTURE} cd")
    red.press("Resign")
    red.press("Yes, resign")
    for player, verdict, rating in (
        (blue, "You won!", r"1662 \(\+162"),
        (red, "You lost", r"1338 \(−162"),
    ):
        player.expect_end("Blue wins", "Resignation")
        player.expect_text(".verdict", verdict)
        player.expect_text("#status", re.compile(rating))
        expect(player.page.locator("#status tbody td")).to_have_text(["1", "0"])
        expect(player.page.locator(".verdict")).to_be_in_viewport()
        expect(player.page.locator(".keep-game")).to_have_count(0)


def test_a_guest_signs_up_from_the_end_and_keeps_the_game(scene):
    table = scene(**PHONE)
    blue = table.open(BEFORE_A_CAPTURE)
    table.red.do("resign")
    blue.follow("Sign up and keep this game")
    nick = fresh_nick("Иван Грозный ")
    blue.fill(nick=nick, password1=PASSWORD, password2=PASSWORD)
    blue.page.locator("main button.primary").click()
    blue.expect_text("#seat-blue", nick)
    assert table.game_id in blue.page.url


@pytest.mark.parametrize(("width", "height"), [(1366, 680), (1440, 800)])
def test_the_study_board_fills_a_laptop_s_width_and_its_controls_fit(scene, width, height):
    table = scene(viewport={"width": width, "height": height})
    blue = table.open(BEFORE_A_CAPTURE, width=20, height=20)
    table.red.do("resign")
    blue.follow("Study this game")
    expect(blue.page.locator("#moves button")).to_have_count(6)
    for part in ("#board", ".stepper", "#tools", "#moves", "#graph", "#suggest", "#status"):
        expect(blue.page.locator(part)).to_be_in_viewport(ratio=0.99)
    left, right = (blue.page.locator(each).bounding_box() for each in (".seats", ".work"))
    assert right["x"] + right["width"] - left["x"] > 0.95 * width
