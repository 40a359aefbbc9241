"""Reading, accounts, studies, clubs and moderation. test_all_views.py has their other views."""

import pytest

from tests.browser.page_checks import assert_accessible, needs_axe
from tests.browser.pages import (
    account_pages,
    club_pages,
    moderation_pages,
    reading_pages,
    study_pages,
)


@needs_axe
@pytest.mark.parametrize(
    "tour", [reading_pages, account_pages, study_pages, club_pages, moderation_pages]
)
def test_no_page_has_a_violation_or_is_too_wide_on_a_phone(server, visit, tour):
    assert_accessible(tour(server, visit))
