import time

from playwright.sync_api import expect

from kropki.notation import read_point
from tests.browser.scene import OPENING


class Typist:
    """Never touches the mouse."""

    def __init__(self, player):
        self.player, self.keys = player, player.page.keyboard

    def tab_to(self, selector):
        target = self.player.page.locator(selector)
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.keys.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    def press(self, name):
        self.tab_to(f"main button:text-is('{name}'):visible")
        expect(self.player.page.locator("#connection")).to_be_hidden()
        self.keys.press("Enter")

    def pick(self, *points):
        self.player.expect_turn()
        self.tab_to("#board")
        for x, y in map(read_point, points):
            cursor = read_point(self.player.on_board(".cursor").get_attribute("data-point"))
            for way, less, more in ((x - cursor.x, "Left", "Right"), (y - cursor.y, "Up", "Down")):
                for _ in range(abs(way)):
                    self.keys.press(f"Arrow{more if way > 0 else less}")
            self.keys.press("Enter")


def test_a_capture_and_the_count_by_keyboard_with_the_moves_announced(scene):
    table = scene()
    blue = table.open("cb cc bc gg")
    typist = Typist(blue)
    typist.pick("dc")
    table.red.wait_for(5)
    table.red.move("gh")
    blue.expect_text(".announcements", "Red: column 7, row 8.")
    typist.pick("cc", "cd")
    blue.expect_text(".announcements", "Blue: column 3, row 4. Blue captures 1 dot.")

    typist.press("Resign")
    expect(blue.page.locator("#prompt")).to_be_focused()
    typist.keys.press("Escape")
    expect(blue.button("Resign")).to_be_focused()

    table.red.wait_for(7)
    table.red.do("offer", kind="count", position=7)
    typist.press("Accept")
    blue.expect_end("Blue wins by 1 dot", "Counted by agreement")


def test_a_held_or_doubled_enter_presses_once_but_steps_on(scene):
    table = scene()
    blue = table.open(OPENING)
    keys = blue.page.context.new_cdp_session(blue.page)

    def press_enter_on(name, *are_repeats):
        blue.aim_at(name)
        blue.button(name).focus()
        expect(blue.page.locator("#connection")).to_be_hidden()
        enter = {"key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}
        blue.page.keyboard.press("Shift")
        start = time.time()
        for count, is_repeat in enumerate(are_repeats):
            fields = {"type": "keyDown", "autoRepeat": is_repeat, "timestamp": start + count / 20}
            keys.send("Input.dispatchKeyEvent", enter | fields)

    press_enter_on("Give 15 s", False, True, True)
    assert table.effects() == ["gift"]
    # The offer takes the focus from that button, and Decline hands it back.
    table.red.do("offer", kind="draw")
    press_enter_on("Decline", False, False)
    assert table.effects() == ["decline", "gift", "offer"]
    press_enter_on("Previous move", False, True, True)
    blue.expect_text(".move-number", "3/6")
