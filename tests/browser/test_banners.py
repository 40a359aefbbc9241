"""On a phone, what the player must know is in view, and covers no clock."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.scene import OPENING
from tests.support import users
from tests.support.waiting import eventually

_COVERED = """async (scrolled) => {
  scrollTo(0, scrolled);
  for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
  return [...document.querySelectorAll(".seat .clock, .seat .captured")].filter((part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const onTop = document.elementFromPoint(x + width / 2, y + height / 4);
    return onTop && !onTop.closest(".seat");
  }).length;
}"""
_IS_ON_TOP = """(text) => [...document.querySelectorAll("body *")].some((element) => {
  if (element.childElementCount || !element.textContent.includes(text)) return false;
  const { x, y, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + 2, y + height / 2));
})"""


def expect_on_top(player, text):
    player.page.wait_for_function(_IS_ON_TOP, arg=text)


def test_banners_take_turns_and_cover_no_clock_or_score(scene):
    table = scene(**PHONE)
    blue = table.open(OPENING, variant="old-standard")
    table.red.ask("chat", text="Good luck")
    expect_on_top(blue, "Good luck")
    blue.tap("ee")
    table.red.do("offer", kind="draw")
    expect_on_top(blue, "Red offers a draw")
    blue.tap("cc")
    expect_on_top(blue, "already has a dot")
    assert [blue.page.evaluate(_COVERED, px) for px in (10, 30, 60, 80, 0)] == [0] * 5
    for text in ("Red offers a draw", "Good luck"):
        blue.press("Close")
        expect_on_top(blue, text)

    blue.press_on(blue.page.locator("#unread"))
    expect(blue.page.locator("#chat .lines")).to_be_in_viewport(ratio=1)
    expect(blue.page.locator("#unread")).to_be_hidden()


def test_a_rematch_offer_shows_wherever_the_page_is_and_leads_to_the_game(scene):
    table = scene(**PHONE)
    blue, red = table.open(OPENING), table.people[1]
    table.red.do("resign")
    blue.expect_end("Blue wins", "Resignation")
    blue.page.locator("#chat input").scroll_into_view_if_needed()
    red.post(f"/games/{table.game_id}/rematch/")
    expect_on_top(blue, "offers a rematch")
    blue.follow(f"{red.nick} offers a rematch.")
    blue.press("Accept")
    blue.expect_text("#seat-red", blue.nick)


def test_one_notice_shows_above_the_seats_and_follows_only_until_it_is_read(scene, server):
    table = scene(**PHONE)
    blue, me, other = table.open(OPENING), table.people[0], users.new_guest(server)
    notices = blue.page.locator("#notices")
    other.post(me.invite(audience="player", opponent=other.nick) + "decline/")
    expect(notices).to_contain_text("declined your invitation")
    link = other.invite(audience="player", opponent=me.nick)
    expect(notices).to_contain_text("invites you")
    shown = notices.locator("a:visible")
    expect(shown).to_have_count(1)
    for scrolled in (0, 200):
        blue.page.evaluate(f"scrollTo(0, {scrolled})")
        notice, seats = eventually(shown.bounding_box), blue.page.locator(".seats").bounding_box()
        assert notice["y"] + notice["height"] <= seats["y"]

    blue.in_lobby()
    for text in ("It is your turn", "invites you"):
        expect(notices.get_by_text(text)).to_be_in_viewport(ratio=1)
    expect(notices).not_to_contain_text("declined")
    blue.press_on(notices.locator("div", has_text="invites you").get_by_role("button"))
    blue.page.reload()
    expect(notices).to_contain_text("It is your turn")
    expect(notices).not_to_contain_text("invites you")
    other.post(f"{link}cancel/")
