"""The board's look, and the study board's layout."""

from playwright.sync_api import expect

from tests.support import users
from tests.support.clients import fresh_nick
from tests.support.tournaments import finish_game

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


def test_a_capture_is_animated_unless_motion_is_reduced(scene):
    blue = scene().open(BEFORE_A_CAPTURE, variant="old-standard")
    blue.move("cd")
    for shape in (blue.on_board(".realm"), blue.dot("cc")):
        blue.page.emulate_media(reduced_motion="no-preference")
        expect(shape).not_to_have_css("animation-name", "none")
        blue.page.emulate_media(reduced_motion="reduce")
        expect(shape).to_have_css("animation-name", "none")


def test_the_study_board_fills_a_laptop_s_width_and_its_controls_fit(server, visit):
    blue, red = visit().as_member(fresh_nick("Małgorzata")), users.new_member(server)
    game_id = blue.person.start_game(red, size="20x20", stakes="rated")
    finish_game(game_id, blue.person, red)
    blue.page.goto(f"/games/{game_id}/")
    expect(blue.page.locator("#moves button")).to_have_count(2)
    for width, height in ((1280, 800), (1366, 680), (1440, 800)):
        blue.page.set_viewport_size({"width": width, "height": height})
        for part in ("#board", ".stepper", "#edit", "#moves", "#graph", "#suggest", "#status"):
            expect(blue.page.locator(part)).to_be_in_viewport(ratio=0.99)
        left, right = (blue.page.locator(each).bounding_box() for each in (".seats", ".work"))
        assert right["x"] + right["width"] - left["x"] > 0.95 * width
        nick = blue.page.locator("#seat-blue .side")
        assert nick.evaluate("nick => nick.scrollWidth <= nick.clientWidth"), "the rating cuts it"
