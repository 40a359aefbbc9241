"""Adds the puzzles of the first release that had any, as the file beside this one lists them."""

import csv
from pathlib import Path
from typing import Any

from django.db import migrations

FIRST_DEVIATION = 200


def add_shipped_puzzles(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("puzzles", "Puzzle")
    rows = csv.DictReader(Path(__file__).with_suffix(".csv").read_text("ascii").splitlines())
    puzzles = (model(**row, is_shipped=True, deviation=FIRST_DEVIATION) for row in rows)
    model.objects.bulk_create(puzzles, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("puzzles", "0001_initial")]

    operations = [migrations.RunPython(add_shipped_puzzles, migrations.RunPython.noop)]
