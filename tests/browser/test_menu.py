from playwright.sync_api import expect

from tests.browser.player import PHONE


def test_the_menu_of_a_phone_opens_and_closes(visit):
    reader = visit(**PHONE)
    reader.page.goto("/privacy/")
    button = reader.page.get_by_role("button", name="Menu")
    lobby = reader.page.get_by_role("link", name="Lobby")
    for close in (
        button.tap,
        lambda: reader.page.touchscreen.tap(20, 300),
        lambda: lobby.press("Escape"),
    ):
        expect(lobby).to_be_hidden()
        button.tap()
        expect(lobby).to_be_focused()
        expect(button).to_have_attribute("aria-expanded", "true")
        close()
    expect(button).to_be_focused()
    button.tap()
    reader.follow("Rules")
    reader.expect_text("h1", "Rules")
