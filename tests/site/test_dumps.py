import gzip
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from accounts.models import SiteSettings, User
from games.history import dumps
from games.history.imports import store_all
from games.management.commands import dump
from games.play.presence import room_of
from kropki.sgf.digest import read_upload
from kropki.sgf.record import read
from players.services import deletion
from runtime import timestamps
from tests.support.chat import post_line
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.tasks import run_tasks

FILE = "/dumps/kropki-2026-02.sgf.gz"


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    # SQLite cannot check for migrations inside the test's transaction.
    monkeypatch.setattr(dump, "call_command", lambda *args, **options: None)


def test_a_dump_holds_the_month_s_public_games_and_nothing_else(member, other, client, monkeypatch):
    def game(*moment, **terms):
        now = timestamps.from_datetime(datetime(2026, *moment, tzinfo=UTC))
        return Match(member, other, now=now, **terms)

    monkeypatch.setattr(dumps, "_BATCH_SIZE", 2)
    User.objects.update(email="ktos@example.org")
    moments = [(2, 28, 23, 59, 59), (2, 14), (2, 1)]
    wanted = [game(*moment).play("aa bb").won_by(BLUE).id for moment in moments]
    for left_out in (game(1, 31, 23, 59, 59), game(3, 1), game(2, 2, is_private=True)):
        left_out.play("aa bb").won_by(BLUE)
    game(2, 3).send(BLUE, "abort")
    game(2, 3).play("aa").won_by(BLUE)
    game(2, 4)
    [imported] = store_all(read_upload([("", "(;GM[40]SZ[9]DT[2026-02-05];B[aa])")], None), None)
    assert imported.game
    post_line(member.pk, room_of(wanted[0]), "tajemnica")

    call_command("dump", "2026-02")
    text = gzip.decompress(b"".join(client.get(FILE).streaming_content)).decode()
    records = list(read(text))
    assert [each.root.value("GN") for each in records] == wanted
    assert {(each.players, each.result, len(each.moves)) for each in records} == {
        (("Żaneta", "Bartek"), "B+R", 2)
    }
    assert "tajemnica" not in text
    assert "@" not in text


@pytest.fixture
def published(member, other, client, monkeypatch):
    """Publishes three games of Żaneta's with Bartek, and returns a reader of the file."""
    monkeypatch.setattr(dumps, "_BATCH_SIZE", 2)
    for day in (1, 2, 28):
        now = timestamps.from_datetime(datetime(2026, 2, day, tzinfo=UTC))
        Match(member, other, now=now).play("aa bb").won_by(BLUE)
    call_command("dump", "2026-02")

    def players():
        if (response := client.get(FILE)).status_code != 200:
            return response.status_code
        text = gzip.decompress(response.getvalue()).decode()
        return [each.players for each in read(text)] if text else []

    return players


@pytest.mark.parametrize(
    ("action", "players"),
    [
        ("delete", [("(deleted account)", "Bartek")] * 3),
        ("rename", [("Gracz7", "Bartek")] * 3),
        ("annul", []),
    ],
)
def test_a_file_is_withheld_and_written_again_when_its_games_change(
    published, client_of, member, staff, tmp_path, action, players
):
    if action == "delete":
        deletion.delete_account(member)
    else:
        fields = {"deed": action, "new_nick": "Gracz7"}
        client_of(staff).post(f"/admin/accounts/user/{member.pk}/change/", fields)
    assert published() == 503
    run_tasks()
    assert published() == players
    assert len([*(tmp_path / "dumps").iterdir()]) == 1


def test_a_deletion_while_the_file_is_written_is_not_missed(published, member, monkeypatch):
    def read_and_then_delete(games, trees_of=dumps.trees_of):
        trees = trees_of(games)
        if member.pk:
            deletion.delete_account(member)
        return trees

    monkeypatch.setattr(dumps, "trees_of", read_and_then_delete)
    call_command("dump", "2026-02")
    assert published() == [("(deleted account)", "Bartek")] * 3


def test_a_file_that_the_database_does_not_know_is_written_again(client, tmp_path):
    (tmp_path / "dumps").mkdir()
    (tmp_path / FILE[1:]).write_bytes(gzip.compress(b"(;PB[Gone])"))
    assert client.get(FILE).status_code == 503
    dumps.rewrite_outdated()
    run_tasks()
    assert gzip.decompress(client.get(FILE).getvalue()) == b""


def test_the_page_lists_the_files_with_the_licence(client, tmp_path):
    assert "no file yet" in client.get("/dumps/").text
    call_command("dump", "2026-02")
    call_command("dump")
    (tmp_path / "dumps/kropki-notes.txt").touch()
    SiteSettings.objects.create(dump_licence="CC0 <1.0>")
    page = client.get("/dumps/")
    assert len(page.context["dumps"]) == 2
    assert FILE in page.text
    assert "Licence: CC0 &lt;1.0&gt;" in page.text
    for name in ("kropki-notes.txt", "kropki-2026-01.sgf.gz", "..%2Fsecret-key"):
        assert client.get(f"/dumps/{name}").status_code == 404


@pytest.mark.parametrize("month", ["2026-13", "luty", "2026-02-01", "9999-12", "0001-01"])
def test_a_bad_month_is_refused(month):
    with pytest.raises(CommandError, match="argument month"):
        call_command("dump", month)
