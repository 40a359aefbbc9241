from playwright.sync_api import expect

from kropki.notation import read_point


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


def test_a_whole_game_by_keyboard_with_its_moves_announced(table):
    players = table(clock="none")
    blue, red = map(Typist, players)
    for number, point in enumerate(["cb", "cc", "bc", "gg", "dc", "gh"]):
        (blue, red)[number % 2].pick(point)
    blue.player.expect_text(".announcements", "Red: column 7, row 8.")
    blue.pick("cc")
    blue.player.expect_text(".under-cursor", "column 3, row 3: red dot")
    blue.keys.press("ArrowDown")
    blue.player.expect_text(".under-cursor", "column 3, row 4: free, would complete a ring")
    blue.keys.press("Space")
    red.player.expect_text(
        ".announcements", "Blue: column 3, row 4. Blue captures 1 dot. Blue 1, Red 0."
    )
    red.keys.press("l")
    red.player.expect_text(".under-cursor", "column 3, row 4: blue dot")

    red.press("Propose a count")
    expect(red.player.page.locator("#prompt")).to_be_focused()
    red.press("Send the offer")
    blue.press("Accept")
    for player in players:
        player.expect_end("Blue wins by 1 dot", "Counted by agreement")
