"""The API's answer for a tournament is bounded, and paging reaches every pairing."""

import pytest

from tournaments.api import routes


def test_a_long_tournament_gives_its_latest_pairings_and_leads_to_them_all(
    tournament, client, monkeypatch
):
    api = f"/api/tournaments/{tournament(4).start().play_out().id}"
    whole = client.get(api).json()
    assert (len(whole["pairings"]), whole["all_pairings"]) == (6, None)
    monkeypatch.setattr(routes, "MAX_PAIRINGS", 3)
    cut = client.get(api).json()
    assert (cut["pairings"], cut["standings"]) == (whole["pairings"][3:], whole["standings"])
    first = client.get(cut["all_pairings"], {"limit": 3}).json()
    second = client.get(first["next"]).json()
    assert (first["pairings"] + second["pairings"], second["next"]) == (whole["pairings"], None)


@pytest.mark.parametrize("query", ["after=1", f"after=1-{'9' * 19}", "limit=0", "limit=1001"])
def test_a_page_that_cannot_be_is_refused(tournament, client, query):
    answer = client.get(f"/api/tournaments/{tournament(0).id}/pairings?{query}")
    assert (answer.status_code, answer.json()["reason"]) == (400, "bad-fields")
