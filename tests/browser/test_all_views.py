"""Every page in both themes and each language, on a phone and a desktop, and with large text."""

from functools import cache
from itertools import product
from urllib.parse import urljoin

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.page_checks import accessibility_faults, layout_faults, load_axe, needs_axe
from tests.browser.pages import NARROW, TOURS

OTHER_LANGUAGES = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
DESKTOP = {"width": 1280, "height": 800}
WIDTHS_AND_TEXT_PX = ((DESKTOP["width"], 32), (NARROW["width"], 32), (NARROW["width"], 16))


def in_other_themes_and_sizes(page):
    """Yields each view with its faults. The dark theme changes only colours."""
    load_axe(page)
    for size, theme in product((NARROW, DESKTOP), ("dark", "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme)
        yield (theme, size["width"]), accessibility_faults(page, is_colour_only=theme == "dark")


def in_each_language(page, tab):
    """Opens a page again in a second tab, in each of the site's other languages."""
    try:
        for language in OTHER_LANGUAGES:
            choose_language(tab, language, page.url)
            # An address with a fragment would not be loaded again.
            tab.goto("about:blank")
            tab.goto(page.url)
            expect(tab.locator("html")).to_have_attribute("lang", language)
            yield tab
    finally:
        choose_language(tab, settings.LANGUAGE_CODE, page.url)


def choose_language(tab, language, address):
    # An embed reads no cookie, and goes by the browser's own language.
    tab.route("**/embed/", lambda route: route.fulfill(response=fetch_in(language, route)))
    token = next(each["value"] for each in tab.context.cookies() if each["name"] == "csrftoken")
    form = {"language": language, "csrfmiddlewaretoken": token}
    tab.request.post(urljoin(address, "/language/"), form=form, max_redirects=0)


def fetch_in(language, route):
    return route.fetch(headers={"Accept-Language": language})


@cache
def second_tab(page):
    return page.context.new_page()


@pytest.mark.slow
@needs_axe
@pytest.mark.parametrize("tour", TOURS)
def test_no_view_has_a_violation_or_anything_that_sticks_out_or_overlaps(server, visit, tour):
    faults = []
    for name, page in tour(server, visit):
        page.wait_for_load_state()
        views = [*in_other_themes_and_sizes(page)]
        # The moderators' pages are laid out by Django.
        if not name.startswith("/admin/"):
            views += layout_faults(page, WIDTHS_AND_TEXT_PX)
            for tab in in_each_language(page, second_tab(page)):
                views += layout_faults(tab, WIDTHS_AND_TEXT_PX)
        page.set_viewport_size(NARROW)
        faults += [f"{name} {view}: {found}" for view, found in views if found]
    assert not faults, "\n".join(faults)
