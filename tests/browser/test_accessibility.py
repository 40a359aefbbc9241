"""The tours with the most kinds of control. test_all_views.py takes every tour, in every view."""

import pytest

from tests.browser.page_checks import assert_accessible, needs_axe
from tests.browser.pages import club_pages, game_pages


@needs_axe
@pytest.mark.parametrize("tour", [game_pages, club_pages])
def test_no_page_has_a_violation_or_is_too_wide_on_a_phone(server, visit, tour):
    assert_accessible(tour(server, visit))
