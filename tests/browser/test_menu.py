import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE


def test_the_menu_of_a_phone_opens_and_closes(visit):
    reader = visit(**PHONE)
    reader.page.goto("/privacy/")
    button = reader.page.get_by_role("button", name="Menu")
    first = reader.page.locator("#menu").get_by_role("link", name="Play", exact=True)
    for close in (
        button.tap,
        lambda: reader.page.touchscreen.tap(20, 300),
        lambda: first.press("Escape"),
    ):
        expect(first).to_be_hidden()
        button.tap()
        expect(first).to_be_focused()
        expect(button).to_have_attribute("aria-expanded", "true")
        close()
    expect(button).to_be_focused()
    button.tap()
    reader.follow("Rules")
    reader.expect_text("h1", "Rules")


@pytest.mark.parametrize(
    ("device", "start"), [({}, "/privacy/"), (PHONE, "/privacy/"), (PHONE, "/studies/new/")]
)
def test_each_part_of_the_site_is_one_press_away(visit, device, start):
    reader = visit(**device)
    reader.page.goto(start)
    parts = {"Play": "/", "Learn": "/puzzles/", "Watch": "/watch/", "Community": "/leaderboard/"}
    for name, address in parts.items():
        link = reader.page.get_by_role("banner").get_by_role("link", name=name, exact=True)
        expect(link).to_be_in_viewport(ratio=1)
        expect(link).to_have_attribute("href", address)


def test_a_part_s_other_pages_drop_down_for_a_mouse_and_for_the_keyboard(visit):
    reader = visit()
    reader.page.goto("/privacy/")
    menu = reader.page.locator("#menu")
    menu.get_by_role("link", name="Watch").focus()
    reader.page.keyboard.press("Tab")
    expect(menu.get_by_role("link", name="Games in progress")).to_be_focused()
    menu.get_by_role("link", name="Learn").hover()
    reader.follow("Rules")
    reader.expect_text("h1", "Rules")
