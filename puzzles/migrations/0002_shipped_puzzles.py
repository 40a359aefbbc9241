from typing import Any

from django.db import migrations

from kropki.puzzles import shipped_puzzles
from puzzles.models import store


def add_shipped_puzzles(apps: Any, schema_editor: Any) -> None:
    store(shipped_puzzles(), is_shipped=True, model=apps.get_model("puzzles", "Puzzle"))


class Migration(migrations.Migration):
    dependencies = [("puzzles", "0001_initial")]

    operations = [migrations.RunPython(add_shipped_puzzles, migrations.RunPython.noop)]
