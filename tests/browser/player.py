"""A person at a browser, who uses only what the pages show once the test is set up."""

import time
from functools import cached_property

from playwright.sync_api import expect

from kropki.notation import read_point
from tests.browser.contexts import close_tab
from tests.support import users
from tests.support.clients import fresh_nick

_PLACE_ON_SCREEN = """([x, y]) => {
  const place = new DOMPoint(x, y).matrixTransform(document.querySelector("#board").getScreenCTM());
  return [place.x, place.y];
}"""

# As if the player had first pressed the empty margin. See static/js/lib/stray-presses.js.
_PRESS_ELSEWHERE = 'dispatchEvent(new PointerEvent("pointerdown", { clientX: -99, clientY: -99 }))'
_SET_HIDDEN = """(isHidden) => {
  Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""

_RARE_ACTIONS = ("Take back", "Offer a draw", "Give 15 s")

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


class Player:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.person = self.nick = None

    def as_member(self, nick=None):
        return self.logged_in_as(users.new_member(self.server, nick or fresh_nick("Michał")))

    def as_guest(self):
        return self.logged_in_as(users.new_guest(self.server))

    def logged_in_as(self, person):
        """Takes over a `Person`'s cookies, and opens no page."""
        self.person, self.nick = person, person.nick
        self.page.context.add_cookies(
            [
                {"name": name, "value": value, "url": self.server.url}
                for name, value in person.http.cookies.items()
            ]
        )
        return self

    def in_lobby(self):
        self.page.goto("/")
        return self

    def open_table(self, game_id):
        with self.page.expect_websocket(lambda socket: "/games/" in socket.url):
            self.page.goto(f"/games/{game_id}/")

    def importing(self, text):
        """Opens a record as an import. A visitor becomes a guest, as with the form."""
        person = self.person or self.as_guest().person
        self.page.goto(person.post("/games/import/", text=text).headers["location"])
        self.expect_board()
        return self

    def choose(self, **preferences):
        self.page.goto("/accounts/preferences/")
        self.fill(**preferences)
        self.press("Save")
        self.expect_text(".flash", "Saved.")
        return self

    def send_chat(self, text):
        self.page.fill("#chat input", text)
        self.page.keyboard.press("Enter")

    def follow(self, name):
        self.press_on(self.page.get_by_role("link", name=name, exact=True).first)

    def set_hidden(self, is_hidden):
        """Headless tabs are never hidden by themselves."""
        self.page.evaluate(_SET_HIDDEN, is_hidden)

    def close_tab(self):
        close_tab(self.page)

    def new_tab(self):
        return Player(self.page.context.new_page(), self.server)

    def in_another_tab(self):
        twin = self.new_tab()
        twin.page.goto(self.page.url)
        return twin

    def fill(self, **fields):
        for name, value in fields.items():
            control = self.page.locator(f"main [name={name}]").first
            kind = control.evaluate("control => control.type")
            self.page.wait_for_load_state("domcontentloaded")
            control.evaluate("control => control.closest('details')?.setAttribute('open', '')")
            if kind == "radio":
                self.page.locator(f"[name={name}][value='{value}']").check()
            elif kind == "select-one":
                control.select_option(value)
            else:
                control.fill(value)

    def invite(self, **fields):
        self.page.goto("/invitations/new/")
        self.fill(**fields)
        self.submit()
        return self.page.locator("#link").input_value()

    def accept(self, link):
        self.page.goto(link[link.index("/invitations/") :])
        self.submit()
        self.expect_board()

    def press(self, name):
        # A table that has had no answer for two seconds refuses its buttons until the next one.
        expect(self.page.locator(".table.offline")).to_have_count(0)
        self.press_on(self.button(name))

    def unfold(self, name):
        self.press_on(self.page.locator("summary", has_text=name))

    def submit(self):
        self.press_on(self.page.locator("main button.primary"))

    def press_on(self, control):
        """Clicks once the page's scripts have run, and never as the second half of a double click.

        No person could press two controls in one place as quickly as a test does.
        """
        control.wait_for()
        self.page.wait_for_load_state("domcontentloaded")
        self.page.evaluate(_PRESS_ELSEWHERE)
        control.click()

    def place_of(self, point):
        return self.page.evaluate(_PLACE_ON_SCREEN, list(read_point(point)))

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.place_of(point))

    def tap(self, *points):
        for point in points:
            self.page.touchscreen.tap(*self.place_of(point))

    def button(self, name):
        """Unfolds the table's rare actions first, if the button is one of them."""
        if name in _RARE_ACTIONS and self.page.locator("#rare-actions").is_hidden():
            self.page.locator("#more").click()
        return self.page.get_by_role("button", name=name, exact=True)

    def aim_at(self, name):
        """The middle of a button on the screen, once it can be used."""
        expect(self.button(name)).to_be_enabled()
        self.page.wait_for_load_state()
        self.button(name).scroll_into_view_if_needed()
        box = self.button(name).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press_at(self, place, at=None, count=1):
        """Clicks or taps whatever is at a place on the screen, and returns the moment.

        The press carries its moment, as a real one does, so a busy machine cannot stretch a double
        click into two clicks.
        """
        (x, y), at = place, at or time.time()
        if self._has_touch:
            for kind, fingers in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                touch = {"type": kind, "touchPoints": fingers, "timestamp": at}
                self._devtools.send("Input.dispatchTouchEvent", touch)
        else:
            for kind in ("mousePressed", "mouseReleased"):
                click = {"x": x, "y": y, "button": "left", "clickCount": count, "timestamp": at}
                self._devtools.send("Input.dispatchMouseEvent", {"type": kind, **click})
        return at

    @cached_property
    def _has_touch(self):
        return self.page.evaluate("navigator.maxTouchPoints > 0")

    @cached_property
    def _devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def hover(self, point):
        self.page.mouse.move(*self.place_of(point))

    def on_board(self, selector, point=None):
        return self.page.locator(f"#board {selector}" + (f"[data-point={point}]" if point else ""))

    def dot(self, point):
        """A dot that the server has confirmed."""
        return self.on_board(".dot:not(.ghost, .pending)", point)

    def expect_board(self):
        expect(self.on_board(".paper")).to_be_attached()

    def expect_turn(self):
        expect(self.page.locator("#status h2")).to_have_text("Your turn")

    def move(self, point):
        self.expect_turn()
        self.click(point)
        expect(self.dot(point)).to_be_attached()

    def expect_score(self, blue, red):
        expect(self.page.locator(".seat .captured")).to_have_text([str(blue), str(red)])

    def expect_text(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def expect_end(self, result, reason):
        expect(self.page.locator("#status h2")).to_have_text(result)
        self.expect_text("#status", reason)


def play(first, second, moves):
    for move in moves.split():
        first.move(move)
        expect(second.dot(move)).to_be_attached()
        first, second = second, first
