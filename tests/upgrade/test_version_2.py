"""The site that format version 2 stored opens whole, and only its faults are changed."""

import json
from datetime import datetime, timedelta
from unittest.mock import patch

import pytest
from django.db import connection

from games.models import Game
from games.play import recalculation
from games.ratings.models import Rating
from kropki import Colour
from runtime import timestamps
from tests.support.matches import Match
from tests.support.puzzles import TWO_WAYS
from tests.support.tournaments import Cup
from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site
from tests.upgrade.release import browser, rolled_back
from tournaments.models import Tournament

ANSWERS = release.answers_of(2)
GAMES, TOURNAMENTS, INVITATIONS = (ANSWERS[name] for name in ("games", "events", "invitations"))
NOW = datetime.fromisoformat(ANSWERS["made_at"]) + timedelta(minutes=1)

INTENDED_CHANGES = {
    "accounts_formanswer": "dropped",
    "chat_line.changed_at": "dropped",
    "chat_line.game_id": "dropped",
    "chat_line.room": "dropped",
    "games_game.is_imported": "dropped",
    "games_game.is_listed": "dropped",
    "games_game.is_private": 1,
    "games_invitation.audience": 1,
    "games_seek.rating": "dropped",
    "games_seek.setting": "dropped",
    "studies_review.is_outdated": "dropped",
    # Its steps are rows now, and its record is compared below.
    "studies_study.tree": "dropped",
    "tournaments_entry.carried_rank": "dropped",
}
"""How many of a column's stored values the migrations change. Every other value must stay."""
MOVED = {
    "games_game.event_id": "games_game.tournament_id",
    "games_game.event_name": "games_game.tournament_name",
    "games_game.position_id": "games_game.starting_position_id",
    "games_invitation.position_id": "games_invitation.starting_position_id",
    "tournaments_tournament.position_id": "tournaments_tournament.starting_position_id",
    "games_game.fingerprint": "games_import.fingerprint",
    "games_game.importer_id": "games_import.importer_id",
    "games_game.recorded_date": "games_import.recorded_date",
    "games_importedtree.game_id": "games_import.game_id",
    "games_importedtree.imported_at": "games_import.imported_at",
    "games_importedtree.tree": "games_import.tree",
}
"""Where a column's values are now, under the same primary keys."""


class _ReleaseDay(datetime):
    @classmethod
    def now(cls, tz=None):
        return NOW.astimezone(tz)


def stop_the_clock():
    """Keeps this process at the moment of the upgrade, so that nothing stored has expired."""
    patch("django.utils.timezone.datetime", _ReleaseDay).start()
    patch("runtime.timestamps.now_ms", lambda: timestamps.from_datetime(NOW)).start()


def all_columns():
    """Maps each `table.column` to its values by primary key."""
    columns = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            keys = connection.introspection.get_primary_key_columns(cursor, table)
            cursor.execute(f"SELECT * FROM {table}")
            names = [column[0] for column in cursor.description]
            rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
            for name in names:
                values = {tuple(row[key] for key in keys): row[name] for row in rows}
                columns[f"{table}.{name}"] = values
    return columns


def migrate_and_compare():
    before = all_columns()
    release.migrate()
    after, changes = all_columns(), {}
    tables = connection.introspection.table_names()
    for name, values in before.items():
        table, now = name.partition(".")[0], after.get(MOVED.get(name, name))
        if now is None:
            changes[name if table in tables else table] = "dropped"
        # An empty value needs no row in the table that it moved to.
        elif count := sum(
            now[key] != old if key in now else bool(old) for key, old in values.items()
        ):
            changes[name] = count
    return changes


@pytest.fixture(scope="module", params=DATABASES)
def site(request, tmp_path_factory):
    with released_site(tmp_path_factory.mktemp("version-2"), request.param, 2) as site:
        site.backstage(stop_the_clock)
        site.changes = site.backstage(migrate_and_compare)
        yield site


def ask(address, session=None, token=None, body=None):
    client = browser(**{"Authorization": f"Bearer {token}"} if token else {})
    if session:
        client.cookies["sessionid"] = ANSWERS["sessions"][session]
    response = (
        client.get(address) if body is None else client.post(address, body, "application/json")
    )
    return response.status_code, response.getvalue().decode(errors="replace")


@pytest.fixture
def read(site):
    """The text of a page, for a visitor or through a log-in that the release stored."""

    def text_of(address, session=None, token=None, body=None):
        status, text = site.backstage(rolled_back, ask, address, session, token, body)
        assert status == 200, address
        return text

    return text_of


def differences(old, new, path=""):
    """Where a later answer differs from an earlier one. It may have gained fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(name, old[name], new.get(name, ...)) for name in old]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = zip(range(len(old)), old, new, strict=True)
    else:
        return {} if old == new else {path: (old, new)}
    found = (differences(one, other, f"{path}/{name}") for name, one, other in pairs)
    return {place: change for each in found for place, change in each.items()}


def test_every_stored_value_stays_but_for_those_that_were_wrong(site):
    assert site.changes == INTENDED_CHANGES


def test_games_and_the_study_have_the_same_records(read):
    records = {f"/games/{game['id']}.sgf": game["sgf"] for game in GAMES.values()}
    records[f"/studies/{ANSWERS['study']['id']}.sgf"] = ANSWERS["study"]["sgf"]
    assert {address: read(address) for address in records} == records


def test_the_api_says_the_same_of_games_tournaments_and_players(read):
    old = {
        **{f"games/{each['id']}": each["api"] for each in GAMES.values() if each["api"]},
        **{f"tournaments/{each['id']}": each["api"] for each in TOURNAMENTS.values()},
        **{f"players/{nick}": answer for nick, answer in ANSWERS["players"].items()},
    }
    changed = differences(old, {path: json.loads(read(f"/api/{path}")) for path in old})
    empty_game = f"/games/{GAMES['rated, with no move']['id']}"
    assert set(changed) == {
        *(f"{empty_game}/rated", f"{empty_game}/ratings"),
        *("/players/Żaneta/results/territory/won", "/players/Bartek/results/territory/lost"),
        *(f"/players/{nick}/banned" for nick in ANSWERS["players"]),
    }


def ratings_round_a_recalculation():
    def counts():
        rows = Rating.objects.filter(user__isnull=False).values_list(
            "user__nick", "variant", "games"
        )
        return {row[:2]: row[2] for row in rows}

    before, games = counts(), Game.objects.count()
    while recalculation.run_part():
        pass
    lost = {player: number - counts()[player] for player, number in before.items()}
    empty = Game.objects.get(pk=GAMES["rated, with no move"]["id"])
    changes = [seat.rating_change for seat in empty.sides]
    return {player: n for player, n in lost.items() if n}, changes, games - Game.objects.count()


def test_an_empty_game_is_taken_out_of_the_ratings(site):
    fewer_games = {("Żaneta", "territory"): 1, ("Bartek", "territory"): 1}
    assert site.backstage(rolled_back, ratings_round_a_recalculation) == (fewer_games, ["", ""], 0)


def test_every_page_opens_through_a_stored_log_in(read):
    pages = [
        *(f"/games/{game['id']}/" for game in GAMES.values()),
        *(f"/tournaments/{each['id']}/" for each in TOURNAMENTS.values()),
        *(f"/tournaments/{each['id']}/manage/" for each in TOURNAMENTS.values()),
        *(f"/invitations/{each}/" for each in INVITATIONS.values()),
        *("/", "/games/", "/games/mine/", "/inbox/", "/tournaments/", "/players/P1/"),
        *(f"/studies/{ANSWERS['study']['id']}/", "/accounts/tokens/", "/puzzles/"),
    ]
    assert [page for page in pages if "Żaneta" not in read(page, "Żaneta")] == []
    assert read("/accounts/data.zip", "Żaneta").startswith("PK")
    assert "*Józek" in read("/", "*Józek")


def test_the_private_invitation_is_unlisted_and_still_opens(read):
    listed = [each["id"] for each in json.loads(read("/api/invitations"))["invitations"]]
    assert listed == [INVITATIONS["for anyone"]]
    assert "Accept" in read(f"/invitations/{INVITATIONS['private, for anyone']}/", "Bartek")


def test_tokens_keep_their_scopes(read):
    for scope, secret in ANSWERS["tokens"].items():
        me = json.loads(read("/api/me", token=secret))
        assert (me["nick"], me["scope"]) == ("Żaneta", scope)


def test_a_review_is_the_same(read):
    review = read(f"/games/{GAMES['reviewed']['id']}/review/", body={})
    dropped = {"/is_outdated", "/done", "/total"}
    assert set(differences(ANSWERS["review"], json.loads(review))) == dropped


@pytest.mark.parametrize("session", ["Żaneta", "*Józek", "visitor"])
def test_a_first_try_at_a_puzzle_is_remembered(read, session):
    assert "You have tried this" in read(f"/puzzles/{TWO_WAYS.id}/", session)


def test_notices_that_still_hold_are_in_the_inbox(site):
    inboxes = {
        nick: site.backstage(release.get, "/inbox/", nick)[1]
        for nick in ("Bartek", "Żaneta", "P1", "P4")
    }
    assert "Żaneta invites you to play." in inboxes["Bartek"]
    assert "It is your turn against Bartek." in inboxes["Żaneta"]
    assert all("Puchar" in inboxes[nick] for nick in ("P1", "P4"))


def move_by_correspondence():
    game = Match.of(GAMES["by correspondence"]["id"], timestamps.now_ms()).play("de")
    dots = [event["dot"] for event in game.events if "dot" in event]
    game.won_by(Colour.BLUE)
    return dots, Game.objects.get(pk=game.id).sides.blue.rating_change


def test_a_correspondence_game_goes_on_with_its_notes_and_conditional_moves(site, read):
    assert "Uwaga na róg." in read(f"/games/{GAMES['by correspondence']['id']}/", "Bartek")
    dots, rating_change = site.backstage(rolled_back, move_by_correspondence)
    assert (dots, rating_change[0]) == (["dd", "ee", "de", "ed"], "+")


def finish(name):
    cup = Cup.__new__(Cup)
    cup.id, cup.now = TOURNAMENTS[name]["id"], NOW
    cup.organiser = Tournament.objects.get(pk=cup.id).organisers.get()
    if cup.stored.state == "open":
        cup.start()
    return cup.play_out().stored.state, cup.entry("P1").place


@pytest.mark.parametrize("name", ["Swiss by correspondence", "next season"])
def test_an_unfinished_tournament_is_played_to_its_end(site, name):
    assert site.backstage(rolled_back, finish, name) == ("finished", 1)
