"""On SQLite an upgrade is one transaction, which is checked once before it is committed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.backends.sqlite3.schema import DatabaseSchemaEditor

from kropki_site.upgrades.progress import Progress
from runtime import backfill

OWN_STEPS = 3

# With SQLite's 2 MB, building an index would read and write the same pages again and again.
_CACHE_KB = 64_000
# A comment in the table's definition, so that it follows a renaming and goes with a rebuild.
_PROVISIONAL = "/* provisional */"


@contextmanager
def upgrading(progress: Progress, final_models: Callable[[], Apps]) -> Iterator[None]:
    """Surrounds the migrations."""
    database = transaction.get_connection()
    try:
        database.SchemaEditorClass = _SchemaEditor
        database.disable_constraint_checking()
        _execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        with ExitStack() as uncommitted:
            uncommitted.enter_context(transaction.atomic())
            yield
            with progress.step("rebuilding the tables that have new columns"):
                _rebuild_provisional_tables(final_models())
            with progress.step("checking the foreign keys"):
                database.check_constraints()
            with progress.step("saving"):
                uncommitted.close()
                # The log would otherwise keep its size for as long as any connection is open.
                _execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        del database.SchemaEditorClass
        # That undoes the settings, and frees the cache.
        database.close()


def _execute(sql: str) -> list[Any]:
    with connection.cursor() as cursor:
        return list(cursor.execute(sql).fetchall())


def _rebuild_provisional_tables(apps: Apps) -> None:
    models = {model._meta.db_table: model for model in apps.get_models() if not model._meta.proxy}
    tables = _execute(f"SELECT name FROM sqlite_master WHERE instr(sql, '{_PROVISIONAL}')")
    with _SchemaEditor(connection) as editor:
        for done, [table] in enumerate(tables):
            backfill.progressed.send(None, share=done / len(tables))
            editor._remake_table(models[table])


class _SchemaEditor(DatabaseSchemaEditor):
    """Django's checks the whole file after each migration, and copies a table for most changes."""

    def __enter__(self) -> Self:
        self.deferred_sql = []
        return self

    def __exit__(self, error_type: object, *error: object) -> None:
        if error_type is None:
            self._execute_deferred()

    def _execute_deferred(self) -> None:
        while self.deferred_sql:
            self.execute(self.deferred_sql.pop(0), None)

    def _remake_table(
        self, model: Any, create_field: Any = None, delete_field: Any = None, alter_fields: Any = ()
    ) -> None:
        if create_field and _is_ordinary(create_field):
            self._add_provisionally(model, create_field)
        elif alter_fields and all(self._are_alike(model, *pair) for pair in alter_fields):
            for old, new in alter_fields:
                self._rename(model, old, new)
        else:
            super()._remake_table(model, create_field, delete_field, alter_fields)  # type: ignore[misc]

    def _add_provisionally(self: Any, model: Any, field: Any) -> None:
        """Writes no row. Until a rebuild, the column keeps its default and lacks its checks."""
        definition, _ = self.column_sql(model, field, include_default=True)
        table, column = self.quote_name(model._meta.db_table), self.quote_name(field.column)
        definition = f"{column} {_PROVISIONAL} {definition.removesuffix(' UNIQUE')}"
        self.execute(f"ALTER TABLE {table} ADD COLUMN {definition}", None)
        if field.unique:
            self.deferred_sql.append(self._create_unique_sql(model, [field]))
        self.deferred_sql += self._field_indexes_sql(model, field)
        self._execute_deferred()

    def _are_alike(self, model: Any, *fields: Any) -> bool:
        """Whether their columns differ in nothing but their names."""
        old, new = (
            (
                self.column_sql(model, field),
                field.db_parameters(self.connection),
                field.db_index,
                field.is_relation and field.db_constraint and _target_of(field),
            )
            for field in fields
        )
        return old == new and all(map(_is_ordinary, fields))

    def _rename(self: Any, model: Any, old: Any, new: Any) -> None:
        if old.column == new.column:
            return
        table = model._meta.db_table
        self._execute_deferred()
        self.execute(self._rename_field_sql(table, old, new, None))
        # An index is named after its column.
        for sql in self._field_indexes_sql(model, new):
            self.execute(f'DROP INDEX IF EXISTS "{self._create_index_name(table, [old.column])}"')
            self.execute(sql, None)


def _is_ordinary(field: Any) -> bool:
    return field.concrete and not (field.primary_key or field.generated or field.has_db_default())


def _target_of(field: Any) -> tuple[str, str]:
    return field.related_model._meta.db_table, field.target_field.column
