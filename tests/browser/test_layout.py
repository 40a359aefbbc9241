"""Every page on a small phone and with large text, in both languages, with the widest nicks."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.pages import every_page
from tests.browser.player import PHONE

_FAULTS = (
    f"() => {{ {Path(__file__).with_name('layout_faults.js').read_text()} return layoutFaults(); }}"
)
_WIDTHS_AND_TEXT_PX = ((340, 32), (1280, 32), (340, 16))


def faults_of(page):
    settings, found = page.context.new_cdp_session(page), {}
    # This count comes later, from the server.
    expect(page.locator("[data-example=count] .count:empty")).to_have_count(0)
    page.evaluate("scrollTo(0, 0)")
    for width, text_px in _WIDTHS_AND_TEXT_PX:
        settings.send("Page.setFontSizes", {"fontSizes": {"standard": text_px}})
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator("html")).to_have_css("font-size", f"{text_px}px")
        if faults := page.evaluate(_FAULTS):
            found[width, text_px] = faults
    page.set_viewport_size({"width": 1280, "height": 800})
    return found


def test_nothing_sticks_out_or_overlaps_with_wide_nicks_or_large_text(server, visit):
    faults, polish_tabs = {}, {}
    for name, page in every_page(server, visit):
        # The moderators' pages are laid out by Django.
        if name.startswith("/admin/"):
            break
        if page not in polish_tabs:
            polish_tabs[page] = page.context.new_page()
        polish = polish_tabs[page]
        page.context.add_cookies([{"name": "django_language", "value": "pl", "url": server.url}])
        polish.goto(page.url)
        page.context.clear_cookies(name="django_language")
        expect(polish.locator("html")).to_have_attribute("lang", "pl")
        for language, tab in (("en", page), ("pl", polish)):
            faults |= {(name, language, *view): found for view, found in faults_of(tab).items()}
    assert not faults, "\n".join(f"{view}: {found}" for view, found in faults.items())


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
