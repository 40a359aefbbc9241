"""What the querysets of games, seats and invitations let a list show."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from games.history.imports import store_all
from games.history.players import Player
from games.history.search import Search
from games.lobby import invitations
from games.models import Game, Invitation, Seat
from kropki import Options
from kropki.sgf.digest import read_games
from tests.support.matches import Match


def imported_by(importer):
    [outcome] = store_all(read_games("", "(;GM[40]SZ[9]RU[russian];B[aa])"), importer)
    return outcome.game.pk


def test_private_games_and_own_imports_are_visible_only_to_their_people(member, other, guest):
    listed = {Match(member, guest).id, imported_by(None)}
    played, imported = Match(member, guest, is_private=True).id, imported_by(member)
    own = {None: set(), other: set(), guest: {played}, member: {played, imported}}
    for user, ids in own.items():
        games = Game.objects.visible_to(user).values_list("pk", flat=True)
        seats = Seat.objects.visible_to(user).values_list("game", flat=True)
        assert (sorted(games), sorted(seats)) == (sorted(listed | ids), sorted([*listed, *ids] * 2))
    assert {game.pk for game in Game.objects.listed()} == listed
    assert {seat.game_id for seat in Seat.objects.listed()} == listed


def test_an_unlisted_invitation_is_visible_only_to_its_players(member, other, guest):
    to_anyone = invitations.invite(member, Options(), None)
    to_player = invitations.invite(member, Options(), None, invitee=other)
    by_link = invitations.invite(member, Options(), None, is_private=True)
    invitations.accept(by_link.pk, guest)
    own = {None: set(), other: {to_player}, guest: {by_link}, member: {to_player, by_link}}
    for user, unlisted in own.items():
        assert set(Invitation.objects.visible_to(user)) == {to_anyone, *unlisted}
    assert list(Invitation.objects.listed()) == [to_anyone]


def test_deleting_an_importer_deletes_their_games_alone(member, other):
    imported_by(member)
    kept = {imported_by(other), imported_by(None)}
    User.objects.filter(pk=member.pk).delete()
    assert {game.pk for game in Game.objects.all()} == kept


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL scans a small table.")
@pytest.mark.parametrize(
    ("filters", "indexes"),
    [
        ({}, ["game_history "]),
        ({"source": "played", "variant": "territory"}, ["game_history_by_rules"]),
        ({"size": (9, 9)}, ["game_history_by_size"]),
        ({"source": "imported", "variant": "territory"}, ["import_history"] * 2),
        ({"player": Player((1,), ("Anna",))}, ["seat_history", "import_history", "import_history"]),
    ],
)
def test_a_page_of_history_is_read_in_the_order_of_an_index(member, filters, indexes):
    with CaptureQueriesContext(connection) as queries:
        Search(member, **filters).page()
    with connection.cursor() as cursor:
        pages = [each for each in queries.captured_queries if "othernick" not in each["sql"]]
        for query, index in zip(pages, indexes, strict=True):
            rows = cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()
            plan = " ".join(row[-1] for row in rows)
            assert (index in plan, "TEMP B-TREE" in plan) == (True, False), plan
