"""How an upgrade runs: what it says, what it costs, and what a failure leaves."""

import os
import re
import signal
import sqlite3
import tracemalloc
from collections import Counter
from contextlib import closing
from functools import partial
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations import RunPython
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate

from kropki_site.database_lock import database_lock
from kropki_site.upgrades import progress, runner
from runtime import backfill
from tests.support.server import DATABASE_FILE, Server
from tests.support.waiting import eventually
from tests.upgrade import large_site, release
from tests.upgrade.conftest import DATABASES, released_site
from tests.upgrade.release import execute
from tests.upgrade.test_version_2 import all_columns, stop_the_clock

# They hold the time of the upgrade, or Django numbers them in no fixed order.
_UNEVEN = ("django_migrations.", "django_content_type.", "auth_permission.")


def schema():
    """Without the order of columns, which in Django depends on the order of imports."""
    if connection.vendor == "sqlite":
        rows = execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {
            name: sorted(sql[sql.index("(") + 1 : -1].split(", ")) if "TABLE" in sql else sql
            for name, sql in rows
        }
    return {
        *execute("SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'"),
        *execute("SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint"),
        *execute(
            "SELECT table_name, column_name, data_type, is_nullable, column_default"
            " FROM information_schema.columns WHERE table_schema = 'public'"
        ),
    }


def contents():
    columns = {
        name: len(values) if name.startswith(_UNEVEN) else values
        for name, values in all_columns().items()
    }
    return schema(), columns


def migrate_plainly():
    call_command(migrate.Command(), verbosity=0)


def contents_after(migration):
    stop_the_clock()
    migration()
    return contents()


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("database", DATABASES)
def test_the_result_is_what_django_s_own_command_gives(tmp_path_factory, database, version):
    results = []
    for migration in (release.migrate, migrate_plainly):
        with released_site(tmp_path_factory.mktemp("site"), database, version) as site:
            results.append(site.backstage(contents_after, migration))
    for ours, plain in zip(*results, strict=True):
        assert ours == plain


def measure_upgrade(members):
    """Returns its statements, and the most memory that the code of each migration took."""
    statements, peaks = [], Counter()

    def record(execute, sql, *args):
        statements.append(sql)
        return execute(sql, *args)

    def trace(operation, app_label, editor, state, _):
        state.clear_delayed_apps_cache()
        apps = state.apps
        tracemalloc.start()
        operation.code(apps, editor)
        peaks[operation.code.__name__] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

    large_site.grow(members)
    with connection.execute_wrapper(record), patch.object(RunPython, "database_forwards", trace):
        release.migrate()
    return statements, peaks


@pytest.fixture(scope="module")
def small_and_large(tmp_path_factory):
    """The small site already fills most migrations' batches."""
    results = []
    for members in (2000, 5000):
        with released_site(tmp_path_factory.mktemp("site"), "sqlite") as site:
            results.append(site.backstage(measure_upgrade, members))
    return results


@pytest.mark.slow
def test_rows_are_not_handled_one_by_one(small_and_large):
    (few, _), (many, _) = small_and_large
    # 3,000 members and 6,000 games more. Only a deleted account's rating costs a query.
    assert len(many) - len(few) < 120


@pytest.mark.slow
def test_memory_does_not_follow_the_site_s_size(small_and_large):
    (_, small), (_, large) = small_and_large
    assert {name: extra for name, extra in (large - small).items() if extra > 800_000} == {}


@pytest.mark.slow
def test_the_file_is_checked_once_and_large_tables_are_seldom_copied(small_and_large):
    statements = small_and_large[0][0]
    copied = Counter(re.findall(r'INSERT INTO "new__(\w+)"', "\n".join(statements)))
    assert sum("foreign_key_check" in sql for sql in statements) == 1
    assert copied["games_event"] == 0
    assert all(1 <= copied[table] <= 2 for table in ("games_game", "games_seat", "accounts_user"))


def dump_of(folder):
    with closing(sqlite3.connect(folder / "data" / DATABASE_FILE)) as database:
        return list(database.iterdump())


def test_a_broken_foreign_key_stops_the_upgrade_with_nothing_changed(tmp_path):
    with released_site(tmp_path, "sqlite", 2) as site:
        site.backstage(execute, "PRAGMA foreign_keys = OFF")
        site.backstage(execute, "UPDATE games_event SET game_id = 'lost' WHERE id = 1")
        before = dump_of(tmp_path)
        run = site.manage("migrate")
    assert run.returncode == 1
    assert re.search("The upgrade failed: .*games_event.*'lost'.* No data was lost", run.stderr)
    assert dump_of(tmp_path) == before


def die_before_recording(name):
    record = MigrationRecorder.record_applied

    def record_or_die(recorder, app, recorded):
        if recorded == name:
            os.kill(os.getpid(), signal.SIGKILL)
        record(recorder, app, recorded)

    MigrationRecorder.record_applied = record_or_die


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
def test_a_killed_upgrade_can_be_started_again(tmp_path, database):
    with released_site(tmp_path, database, 2) as site:
        games = site.backstage(execute, "SELECT id, seq FROM games_game ORDER BY id")
        die = partial(die_before_recording, "0020_sources_and_imports")
        killed = Server(tmp_path, prepare=die, **site.environment)
        killed.launch()
        killed.process.wait()
        assert killed.log.read_text().endswith("games.0020_sources_and_imports\n")
        run = site.manage("migrate")
        assert run.returncode == 0, run.stderr
        assert site.backstage(execute, "SELECT id, seq FROM games_game ORDER BY id") == games
        assert site.manage("migrate").stderr == ""

    first, *steps, last = (line for line in run.stderr.splitlines() if not line.startswith(" "))
    assert first.startswith("Upgrading the database.")
    counted = [f"Step {number + 1} of {len(steps)}" for number in range(len(steps))]
    assert [step.partition(":")[0] for step in steps] == counted
    assert re.fullmatch(r"Upgraded the database in \d+ s\.", last)


def test_a_new_site_has_no_upgrade_to_speak_of(tmp_path):
    run = Server(tmp_path).manage("migrate", "--verbosity", "0")
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")


def has_said(capsys, words):
    return lambda: words in capsys.readouterr().err


def test_a_long_step_says_how_far_it_has_got(capsys, monkeypatch):
    monkeypatch.setattr(progress, "REPORT_SECONDS", 0.01)
    with progress.Progress(1, is_quiet=False).step("counting"):
        eventually(has_said(capsys, "still working after"))
        backfill.progressed.send(None, share=0.4)
        eventually(has_said(capsys, "40% done after"))


def hold_the_lock():
    hold_the_lock.held = database_lock("migrating")
    hold_the_lock.held.__enter__()


def be_impatient():
    runner.REPORT_SECONDS = 0


def test_a_second_worker_says_what_it_waits_for(tmp_path):
    second = Server(tmp_path, prepare=be_impatient)
    second.backstage(hold_the_lock)
    second.launch()
    try:
        eventually(lambda: second.log.exists() and "Waiting for another" in second.log.read_text())
    finally:
        second.leave_backstage()
        with second:
            pass


def upgrade_under_a_timeout():
    def take_long(**signal):
        pre_migrate.disconnect(take_long)
        execute("SELECT pg_sleep(1.1)")

    execute("ALTER ROLE CURRENT_USER SET statement_timeout = '1s'")
    connection.close()
    connection.close_pool()
    pre_migrate.connect(take_long)
    release.migrate()
    statistics = "SELECT FROM pg_stats WHERE tablename = 'games_game' AND attname = 'source'"
    return execute("SHOW statement_timeout"), execute(f"SELECT EXISTS ({statistics})")


@pytest.mark.slow
def test_postgresql_s_timeout_is_lifted_meanwhile_and_its_statistics_are_renewed(tmp_path):
    with released_site(tmp_path, "postgresql", 2) as site:
        assert site.backstage(upgrade_under_a_timeout) == ([("1s",)], [(True,)])
