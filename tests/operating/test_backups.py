"""Backups and restores that go wrong. test_install.py has the commands on a real site."""

import resource
import shutil
import sqlite3
import stat
from contextlib import closing, contextmanager

import pytest

from kropki_site.backups import actions
from kropki_site.backups.files import BadBackup
from kropki_site.backups.sqlite import SQLite


@pytest.fixture
def database(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/secret-key").write_text("live key")
    path = tmp_path / "data/kropki.sqlite3"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("""
            PRAGMA journal_mode=WAL;
            CREATE TABLE django_migrations AS SELECT 'games' AS app, '0001_initial' AS name;
            CREATE TABLE games_game (id TEXT PRIMARY KEY);
            INSERT INTO games_game VALUES ('first');
        """)
    return path


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups"


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [row[0] for row in connection.execute(statement)]


def games_in(path):
    return execute(path, "SELECT id FROM games_game ORDER BY id")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def damage_an_index(path):
    path.write_bytes(path.read_bytes().replace(b"first", b"worst", 1))


DAMAGE = [
    pytest.param(damage_an_index, id="index"),
    pytest.param(lambda path: path.write_bytes(path.read_bytes()[:5000]), id="cut short"),
    pytest.param(lambda path: path.write_bytes(b""), id="empty"),
    pytest.param(lambda path: path.write_text("Not a database. " * 100), id="text"),
]


@contextmanager
def no_room_for_files_over(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_only_the_newest_are_kept_and_nothing_else_is_deleted(database, folder):
    (folder / "kropki-before-the-upgrade").mkdir(parents=True)
    (folder / ".kropki-draft-dated-killed").mkdir()
    made = [actions.back_up_to_folder(SQLite(database), "key", folder, keep=2) for _ in range(4)]
    others = {folder / "kropki-before-the-upgrade", folder / ".lock"}
    assert set(folder.iterdir()) == {*made[-2:], *others}
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in made[-1].iterdir()}
    assert modes == {"kropki.sqlite3": 0o600, "secret-key": 0o600}


def test_the_new_backup_is_kept_after_the_clock_is_set_back(database, folder):
    (folder / "kropki-2999-01-01T000000.000Z").mkdir(parents=True)
    backup = actions.back_up_to_folder(SQLite(database), "key", folder, keep=1)
    assert games_in(backup / "kropki.sqlite3") == ["first"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_backup_of_a_damaged_database_replaces_and_deletes_nothing(database, folder, damage):
    actions.back_up_to_folder(SQLite(database), "key", folder, keep=1)
    before = contents(folder)
    damage(database)
    with pytest.raises(actions.FAILURES):
        actions.back_up_to_folder(SQLite(database), "key", folder, keep=1)
    with pytest.raises(actions.FAILURES):
        actions.back_up_to_file(SQLite(database), "old key", folder / "copy")
    assert contents(folder) == before


def test_a_full_disk_costs_neither_a_backup_nor_the_database(tmp_path, database, folder):
    execute(database, "CREATE TABLE padding AS SELECT zeroblob(2000000)")
    backup = actions.back_up_to_folder(SQLite(database), "key", folder, keep=1)
    before = contents(tmp_path)
    with no_room_for_files_over(1_000_000):
        with pytest.raises(actions.FAILURES):
            actions.back_up_to_folder(SQLite(database), "key", folder, keep=1)
        with pytest.raises(actions.FAILURES):
            actions.restore(backup, SQLite(database), database.parent)
    assert contents(tmp_path) == before


def from_a_later_release(path):
    execute(path, "INSERT INTO django_migrations VALUES ('games', '9999_later')")


@pytest.mark.parametrize("damage", [*DAMAGE, from_a_later_release, lambda path: path.unlink()])
def test_a_bad_backup_is_not_restored(tmp_path, database, folder, damage):
    backup = actions.back_up_to_folder(SQLite(database), "old key", folder, keep=1)
    damage(backup / "kropki.sqlite3")
    before = contents(tmp_path)
    with pytest.raises(actions.FAILURES):
        actions.restore(backup, SQLite(database), database.parent)
    assert contents(tmp_path) == before


def test_a_restore_after_a_crash_sets_the_log_aside_and_can_be_undone(tmp_path, database, folder):
    backup = actions.back_up_to_folder(SQLite(database), "old key", folder, keep=1)
    with closing(sqlite3.connect(database, isolation_level=None)) as server:
        server.execute("INSERT INTO games_game VALUES ('second')")
        # As a killed server leaves it, with the second game only in the write-ahead log.
        data_dir = shutil.copytree(database.parent, tmp_path / "crashed")
    database, key = data_dir / database.name, data_dir / "secret-key"

    replaced, _ = actions.restore(backup, SQLite(database), data_dir)
    assert (games_in(database), key.read_text()) == (["first"], "old key")
    actions.restore(replaced, SQLite(database), data_dir)
    assert (games_in(database), key.read_text()) == (["first", "second"], "live key")


def test_a_single_file_replaces_a_ruined_database_and_the_key(tmp_path, database):
    actions.back_up_to_file(SQLite(database), "old key", tmp_path / "copy")
    database.write_text("ruined")
    actions.restore(tmp_path / "copy", SQLite(database), database.parent)
    assert games_in(database) == ["first"]
    assert (database.parent / "secret-key").read_text() == "old key"
    assert b"old key" not in database.read_bytes()


def test_a_bare_database_restores_and_leaves_the_key(tmp_path, database):
    copy = shutil.copyfile(database, tmp_path / "copy")
    _, had_key = actions.restore(copy, SQLite(database), database.parent)
    assert (games_in(database), had_key) == (["first"], False)
    assert (database.parent / "secret-key").read_text() == "live key"


def test_a_backup_is_not_restored_under_another_key_from_the_environment(
    tmp_path, database, folder
):
    backup = actions.back_up_to_folder(SQLite(database), "old key", folder, keep=1)
    before = contents(tmp_path)
    with pytest.raises(BadBackup, match="KROPKI_SECRET_KEY"):
        actions.restore(backup, SQLite(database), database.parent, "another")
    assert contents(tmp_path) == before
