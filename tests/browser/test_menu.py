from playwright.sync_api import expect

from tests.browser.player import PHONE

PARTS = {"Play": "/", "Learn": "/puzzles/", "Watch": "/watch/", "Community": "/leaderboard/"}


def expect_each_part_one_press_away(reader):
    for name, address in PARTS.items():
        link = reader.page.get_by_role("banner").get_by_role("link", name=name, exact=True)
        expect(link).to_be_in_viewport(ratio=1)
        expect(link).to_have_attribute("href", address)


def test_a_phone_shows_the_site_s_parts_and_folds_the_other_links_into_a_menu(visit):
    reader = visit(**PHONE)
    for address in ("/studies/new/", "/privacy/"):
        reader.page.goto(address)
        expect_each_part_one_press_away(reader)
    first = reader.page.locator("#menu").get_by_role("link", name="Play", exact=True)
    expect(first).to_be_hidden()
    reader.button("Menu").tap()
    expect(first).to_be_focused()
    reader.page.touchscreen.tap(20, 300)
    expect(first).to_be_hidden()
    reader.button("Menu").tap()
    reader.follow("Rules")
    reader.expect_text("h1", "Rules")


def test_a_part_s_other_pages_drop_down_for_a_mouse_and_for_the_keyboard(visit):
    reader = visit()
    reader.page.goto("/privacy/")
    expect_each_part_one_press_away(reader)
    menu = reader.page.locator("#menu")
    menu.get_by_role("link", name="Watch").focus()
    reader.page.keyboard.press("Tab")
    expect(menu.get_by_role("link", name="Games in progress")).to_be_focused()
    menu.get_by_role("link", name="Learn").hover()
    reader.follow("Rules")
    reader.expect_text("h1", "Rules")
