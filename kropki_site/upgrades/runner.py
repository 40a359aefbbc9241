"""Applies the migrations that the database lacks. It may be killed at any moment and run again."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Timer
from typing import Any

from django.core.management import CommandError
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import DatabaseError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState

from kropki_site.database_lock import database_lock
from kropki_site.upgrades import postgresql, sqlite
from kropki_site.upgrades.progress import REPORT_SECONDS, Progress, say


def upgrade(targets: Sequence[tuple[str, str]] = ()) -> None:
    """The default targets are the latest migrations."""
    with _in_turn():
        executor: Any = MigrationExecutor(connection)
        latest = executor.loader.graph.leaf_nodes()
        pending = {migration for migration, _ in executor.migration_plan(targets or latest)}
        if not pending:
            return
        executor.loader.check_consistent_history(connection)
        if conflicts := executor.loader.detect_conflicts():
            raise CommandError(f"These migrations conflict: {conflicts}")
        in_order = executor.migration_plan(latest, clean_start=True)
        _run(executor, [migration for migration, _ in in_order if migration in pending])


@contextmanager
def _in_turn() -> Iterator[None]:
    notice = Timer(REPORT_SECONDS, say, ["Waiting for another process to upgrade the database."])
    notice.start()
    try:
        with database_lock("migrating"):
            notice.cancel()
            yield
    finally:
        notice.cancel()


def _run(executor: Any, migrations: list[Migration]) -> None:
    vendor: Any = sqlite if connection.vendor == "sqlite" else postgresql
    began, is_new = time.monotonic(), not executor.loader.applied_migrations
    progress = Progress(len(migrations) + vendor.OWN_STEPS, is_quiet=is_new)
    if not is_new:
        say("Upgrading the database. It is safe to interrupt this and start again.")
    applied = executor._create_project_state(with_applied_migrations=True)
    state = _State(applied.models, applied.real_apps)
    signal: dict[str, Any] = {"verbosity": 0, "interactive": False, "db": connection.alias}
    signal["plan"] = [(migration, False) for migration in migrations]
    try:
        with vendor.upgrading(progress, state.fresh_models):
            emit_pre_migrate_signal(**signal, apps=state.apps)
            executor.recorder.ensure_schema()
            for migration in migrations:
                with progress.step(str(migration)):
                    _apply(executor, state, migration)
            executor.check_replacements()
            emit_post_migrate_signal(**signal, apps=state.fresh_models())
    except (DatabaseError, KeyboardInterrupt) as error:
        if is_new:
            raise
        # Further lines would quote a row.
        reason = str(error).partition("\n")[0].rstrip(".") or "it was interrupted"
        raise CommandError(f"The upgrade failed: {reason}. No data was lost.") from error
    if not is_new:
        say(f"Upgraded the database in {time.monotonic() - began:.0f} s.")


def _apply(executor: Any, state: ProjectState, migration: Migration) -> None:
    if connection.vendor == "sqlite" or not migration.atomic:
        executor.apply_migration(state, migration)
        return
    # Django records a migration that makes an index only after its commit.
    with transaction.atomic():
        executor.apply_migration(state, migration)
        # Or a slow commit could succeed after this process is killed and the next has begun.
        connection.check_constraints()


class _State(ProjectState):
    """Renders only the model that changes, where Django's renders nearly all of them each time.

    The others' relations then lead to an older class of it, with the same table and key. Django
    renders them all again for code in a migration, and when a key or a model's name changes.
    """

    def fresh_models(self) -> Any:
        self.clear_delayed_apps_cache()
        return self.apps

    def _find_reload_model(self, app_label: str, model_name: str, delay: bool = False) -> Any:
        if not delay:
            return super()._find_reload_model(app_label, model_name)  # type: ignore[misc]
        self.is_delayed = True
        return {(app_label, model_name)}
