"""The tour with the most kinds of control. test_all_views.py takes every tour, in every view."""

from tests.browser.page_checks import assert_accessible, needs_axe
from tests.browser.pages import game_pages


@needs_axe
def test_no_page_has_a_violation_or_is_too_wide_on_a_phone(server, visit):
    assert_accessible(game_pages(server, visit))
