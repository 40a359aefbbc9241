"""Ties each stored study's links to its main line, and drops a result that this line never had."""

import json
import zlib
from typing import Any

from django.db import migrations

LETTERS = {"blue": "B", "red": "W"}

Json = dict[str, Any]


def pin_main_lines(apps: Any, schema_editor: Any) -> None:
    studies = apps.get_model("studies", "Study").objects
    for study_id in list(studies.values_list("pk", flat=True)):
        study = studies.get(pk=study_id)
        tree = _unpacked(study.tree)
        study.numbered_line = ",".join(map(_link_text, _main_line(tree)))
        if "RE" in tree["facts"] and _was_never_played(apps, tree):
            del tree["facts"]["RE"]
            study.tree = zlib.compress(json.dumps(tree).encode())
        study.save(update_fields=["numbered_line", "tree"])


def _was_never_played(apps: Any, tree: Json) -> bool:
    """False where nothing tells, as for a study of an import that has been deleted."""
    games = apps.get_model("games", "Game").objects
    alike = games.filter(width=tree["width"], height=tree["height"], result=tree["facts"]["RE"])
    line = _changes(tree)
    # Only the turns of a game that was played here have the time that they took.
    if timed := [step for step in tree["steps"] if "spent" in step]:
        if line[-len(timed) :] != timed:
            return True
        dots = [step["dot"] for step in timed if step["kind"] == "move"]
        ending_so = (
            {"events__data__moves": len(dots), "events__data__dot": dots[-1]} if dots else {}
        )
        return not alike.filter(moves=len(dots), **ending_so).exists()
    imports = apps.get_model("games", "ImportedTree").objects.filter(game__in=alike)
    trees = (_unpacked(each.tree) for each in imports.iterator())
    sources = [each for each in trees if each["facts"] == tree["facts"]]
    played = [[*map(_link_text, _changes(each))] for each in sources]
    return bool(played) and [*map(_link_text, line)] not in played


def _unpacked(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))


def _main_line(tree: Json) -> list[Json]:
    """Without the root."""
    line, last = [], 0
    for index, step in enumerate(tree["steps"]):
        if step["parent"] == last:
            line.append(step)
            last = index
    return line


def _changes(tree: Json) -> list[Json]:
    return [step for step in _main_line(tree) if "kind" in step]


def _link_text(step: Json) -> str:
    if "kind" not in step:
        return "-"
    if step["kind"] == "set-up":
        return f"S{step['blue']}.{step['red']}.{step['empty']}.{LETTERS[step['to_move']]}"
    if step["kind"] == "stop":
        return f"{LETTERS[step['colour']]}stop"
    rings = [realm["ring"] for realm in step["realms"] if realm["owner"] == step["colour"]]
    return LETTERS[step["colour"]] + ".".join([step["dot"], *rings])


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_featured_game_and_no_shows"),
        ("studies", "0006_numbered_line"),
    ]
    # That one begins to replace the table of imported trees.
    run_before = [("games", "0020_sources_and_imports")]

    operations = [
        migrations.RunPython(pin_main_lines, migrations.RunPython.noop),
    ]
