"""All that a release stored is still there, and reads as it did."""

import json

import pytest

from tests.upgrade.release import GAMES, STUDY, get

PLAYED = [name for name, game in GAMES.items() if "file" not in game]


@pytest.mark.parametrize("name", PLAYED)
def test_a_played_game_has_the_same_record_and_the_same_fields(upgraded, name):
    game = GAMES[name]
    assert upgraded.backstage(get, f"/games/{game['id']}.sgf") == (200, game["sgf"])
    status, text = upgraded.backstage(get, f"/api/games/{game['id']}")
    assert status == 200
    # Red never moved in it, so it counts no longer.
    changed = {"rated": False, "ratings": None} if name == "lost on time" else {}
    assert ((game["api"] or {}) | changed).items() <= json.loads(text).items()


def test_every_page_of_stored_things_opens(upgraded):
    addresses = [
        *(f"/games/{game['id']}{end}" for game in GAMES.values() for end in ("/", ".sgf", ".svg")),
        *(f"/players/{nick}/" for nick in ("Żaneta", "Walter", "WaIter", "Trolik", "*Józek")),
        *("/", "/games/", "/games/?source=imported", "/studies/", "/accounts/data.zip"),
        *(f"/studies/{STUDY['id']}/", "/players/Żaneta/avatar.webp"),
    ]
    statuses = {address: upgraded.backstage(get, address, "Żaneta")[0] for address in addresses}
    assert statuses == dict.fromkeys(addresses, 200)


def test_a_study_has_the_same_record(upgraded):
    assert upgraded.backstage(get, f"/studies/{STUDY['id']}.sgf") == (200, STUDY["sgf"])
