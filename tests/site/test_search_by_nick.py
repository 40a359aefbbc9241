"""Neither SQLite nor PostgreSQL in the C locale, on which these run, folds the case of Ż."""

import pytest

from accounts.services import identity
from players.models import Report, Sanction
from players.services import moderation
from tests.support.clients import PASSWORD


@pytest.mark.parametrize("page", ["accounts/user", "players/report", "players/sanction"])
def test_staff_find_a_nick_in_any_case(client_of, staff, other, page):
    for user in (identity.sign_up("Żółw", PASSWORD), other):
        Report.objects.create(reporter=staff, accused=user, reason=Report.Reason.OTHER)
        moderation.sanction(staff, user, Sanction.Kind.MUTE)
    client = client_of(staff)
    for typed in ("Żółw", "żółw", "ŻÓŁW", "zolw"):
        found = client.get(f"/admin/{page}/", {"q": typed}).text
        assert (">Żółw</a>" in found, ">Bartek</a>" in found) == (True, False), typed


def test_anyone_finds_a_nick_in_any_case(client):
    identity.sign_up("Żaba", PASSWORD)
    for typed in ("żaba", "ŻABA"):
        assert ">Żaba<" in client.get("/players/", {"q": typed}, follow=True).text
