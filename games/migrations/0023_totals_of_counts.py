"""Gives each count the totals that the first release did not store."""

from typing import Any

from django.db import migrations

from games.migrations.frozen.counts import totals_sql
from runtime import backfill

_ADD_TOTALS = {
    # `instr` spares most events from being parsed.
    "sqlite": """
        UPDATE games_event
        SET data = json_set(data, '$.count.totals', json_object('blue', {}, 'red', {}))
        WHERE id BETWEEN %s AND %s AND instr(data, '"count"')
            AND json_type(data, '$.count') = 'object' AND json_type(data, '$.count.totals') IS NULL
    """,
    "postgresql": """
        UPDATE games_event
        SET data = jsonb_set(data, '{{count,totals}}', jsonb_build_object('blue', {}, 'red', {}))
        WHERE id BETWEEN %s AND %s AND NOT data -> 'count' ? 'totals'
    """,
}


def add_totals(apps: Any, schema_editor: Any) -> None:
    vendor = schema_editor.connection.vendor
    update = _ADD_TOTALS[vendor].format(*totals_sql(vendor))
    for ids in backfill.id_ranges(apps.get_model("games", "Event")):
        schema_editor.execute(update, ids)


class Migration(migrations.Migration):
    dependencies = [("games", "0022_drop_columns_of_imports")]

    operations = [migrations.RunPython(add_totals, migrations.RunPython.noop)]
