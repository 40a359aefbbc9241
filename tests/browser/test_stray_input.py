"""No click or tap does what the player did not choose.

The rules are tested in tests/js/stray-presses.test.js. Here they meet real events and layouts.
"""

import time

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.scene import AS_IF_PAGES_OPENED_AT_ONCE, OPENING, offer
from tests.support import users
from tests.support.waiting import eventually

_WHAT_IS_AT = """([x, y]) => document.elementFromPoint(x, y).closest("button, a")?.textContent"""
# With the page's time stopped, a button stays held through any redraw, however slow the machine.
_NOTE_SUBMISSIONS = """() => {
  const now = performance.now();
  performance.now = () => now;
  window.submissions = 0;
  document.addEventListener("submit", (event) => { submissions++; event.preventDefault(); });
}"""


def what_is_at(player, place):
    """The control at a place on the screen, once all have settled."""
    expect(player.page.locator("[data-settling]")).to_have_count(0)
    return player.page.evaluate(_WHAT_IS_AT, place)


def test_no_click_that_was_meant_for_something_else_accepts_an_offer(scene):
    table = scene()
    blue = table.open(OPENING, offer("red", "takeback"))
    (x, y), on_its_way = blue.aim_at("Accept"), time.time()
    table.red.do("offer", kind="draw")
    blue.expect_text("#prompt", "Red offers a draw")
    assert what_is_at(blue, (x, y)) == "Accept"
    blue.press_at((x, y), at=on_its_way)
    assert table.effects() == ["offer"]

    blue.press("Previous move")
    x, y = blue.aim_at("Return to the game")
    place = x - blue.button("Return to the game").bounding_box()["width"] / 4, y
    blue.press_at(place, at=blue.press_at(place) + 0.15, count=2)
    blue.expect_text("#prompt", "Red offers a draw")
    assert (table.effects(), what_is_at(blue, place)) == (["offer"], None)

    blue.press("Accept")
    blue.expect_end("Draw", "Draw by agreement")


def test_on_a_phone_no_answer_comes_under_the_finger_and_no_control_moves(scene):
    table = scene(**PHONE)
    blue = table.open(f"{OPENING} cd gi", variant="no-territory")
    names = ("Zoom in", "STOP", "Resign")
    before = [blue.button(name).bounding_box() for name in names]
    blue.tap("ee")
    expect(blue.button("Confirm")).to_be_enabled()
    assert [blue.button(name).bounding_box() for name in names] == before

    blue.button("STOP").evaluate("button => button.scrollIntoView({block: 'end'})")
    x, y = blue.aim_at("STOP")
    blue.press("STOP")
    expect(blue.page.get_by_text("It costs you 5 dots.")).to_be_in_viewport(ratio=1)
    assert what_is_at(blue, (x - 60, y)) in (None, "STOP")

    blue.press("Take back")
    send = blue.aim_at("Send the request")
    blue.press("Send the request")
    expect(blue.button("Withdraw")).to_be_enabled()
    assert what_is_at(blue, send) is None


def test_on_a_phone_a_double_tap_counts_once_and_quick_taps_that_are_meant_all_count(scene):
    table = scene(**PHONE)
    blue = table.open(OPENING)
    blue.press("Take back")
    keep_playing = blue.aim_at("Keep playing")
    blue.press_at(keep_playing, at=blue.press_at(keep_playing) + 0.15)
    expect(blue.page.locator("#prompt")).to_be_hidden()
    assert table.effects() == []

    place, start = blue.aim_at("Previous move"), time.time() + 1
    for count in range(4):
        blue.press_at(place, at=start + count * 0.02)
    blue.expect_text(".move-number", "2/6")


def test_the_blank_after_a_chat_line_takes_no_tap_until_it_shows_a_link(scene):
    table = scene(**PHONE)
    blue = table.open(OPENING)
    table.red.ask("chat", text="hi")
    line = blue.page.locator("#chat .lines p")
    line.scroll_into_view_if_needed()
    words = line.locator("bdi").bounding_box()
    blank = words["x"] + words["width"] + 25, words["y"] + words["height"] / 2
    assert what_is_at(blue, blank) is None
    popups = []
    blue.page.on("popup", lambda page: popups.append(page))
    blue.press_at(blank)
    with blue.page.expect_popup() as popup:
        blue.page.get_by_role("link", name="Report", exact=True).tap()
    assert len(popups) == 1
    popup.value.wait_for_url("**/report/")


def test_an_accept_that_slides_under_the_pointer_in_the_lobby_takes_no_click(server, visit):
    people = [users.new_guest(server) for _ in range(2)]
    links = {person.nick: person.invite() for person in people}
    player = visit().as_guest().in_lobby()
    rows = player.page.locator("[data-section=invitations] li")
    first, second = (rows.filter(has=player.page.get_by_text(nick, exact=True)) for nick in links)
    ours, accept = first.or_(second), first.or_(second).get_by_role("button", name="Accept")
    upper, lower = people if people[0].nick in ours.first.inner_text() else people[::-1]
    accept.last.hover()

    on_its_way = time.time()
    player.page.evaluate(_NOTE_SUBMISSIONS)
    upper.post(f"{links[upper.nick]}cancel/")
    expect(ours).to_have_count(1)
    box = eventually(accept.bounding_box)
    player.press_at((box["x"] + 20, box["y"] + 15), at=on_its_way)
    assert player.page.evaluate("submissions") == 0
    player.page.evaluate("delete performance.now")
    expect(accept).to_be_enabled()
    player.press_on(accept)
    assert player.page.evaluate("submissions") == 1
    lower.post(f"{links[lower.nick]}cancel/")


def test_the_second_half_of_a_double_click_places_no_dot_on_the_next_page(server, visit):
    blue = visit().as_guest()
    blue.page.add_init_script(AS_IF_PAGES_OPENED_AT_ONCE)
    blue.page.goto(users.new_guest(server).invite(colour="red", size="39x32"))
    accept = blue.aim_at("Accept")
    first = blue.press_at(accept)
    blue.expect_turn()
    blue.page.wait_for_load_state("domcontentloaded")
    assert blue.page.evaluate(
        "([x, y]) => !!document.elementFromPoint(x, y).closest('svg')", accept
    )
    blue.press_at(accept, at=first + 0.4, count=2)
    blue.move("aa")
    expect(blue.on_board(".dot:not(.ghost)")).to_have_count(1)


def test_a_page_whose_scripts_are_late_takes_no_press_at_first_and_then_its_links_work(visit):
    player = visit().as_guest()
    page = player.page
    held = []
    page.route("**/stray-presses*.js", lambda route: held.append(route))
    devtools = page.context.new_cdp_session(page)
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    page.goto("/games/mine/", wait_until="commit")
    link = page.get_by_role("link", name="Finished games")
    box = eventually(link.bounding_box)
    place = box["x"] + 5, box["y"] + 5
    # Until the page is first drawn, nothing at all is there.
    eventually(lambda: page.evaluate("([x, y]) => !!document.elementFromPoint(x, y)", place))
    assert what_is_at(player, place) is None

    devtools.send("Animation.setPlaybackRate", {"playbackRate": 1})
    link.click(no_wait_after=True)
    page.wait_for_url(lambda url: "/mine/" not in url, wait_until="commit")
    for route in held:
        route.abort("aborted")
