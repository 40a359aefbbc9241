"""Ties each stored study's links to its main line, and drops a result that this line never had."""

import json
import zlib
from hashlib import sha256
from itertools import islice
from typing import Any

from django.db import connection, migrations

from runtime import backfill

LETTERS = {"blue": "B", "red": "W"}

Json = dict[str, Any]


def pin_main_lines(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("studies", "Study")
    if not model.objects.exists():
        return
    # Without these, each study would be compared with every game and every import.
    schema_editor.execute("CREATE INDEX alike_games ON games_game (result, width, height, moves)")
    _list_imported_lines(apps)
    for studies in backfill.batches(model.objects.only("tree"), 100):
        for study in studies:
            tree = _unpacked(study.tree)
            study.numbered_line = ",".join(map(_link_text, _main_line(tree)))
            if "RE" in tree["facts"] and _was_never_played(apps, tree):
                del tree["facts"]["RE"]
                study.tree = zlib.compress(json.dumps(tree).encode())
        backfill.save(model, studies, ["numbered_line", "tree"])
    schema_editor.execute("DROP INDEX alike_games")
    schema_editor.execute("DROP TABLE imported_lines")


def _list_imported_lines(apps: Any) -> None:
    imports = apps.get_model("games", "ImportedTree").objects
    rows = imports.values_list("tree", "game__width", "game__height", "game__result").iterator(100)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE imported_lines (source text, line text)")
        while batch := [_digests(_unpacked(tree), *game) for tree, *game in islice(rows, 100)]:
            cursor.executemany("INSERT INTO imported_lines VALUES (%s, %s)", batch)
        cursor.execute("CREATE INDEX alike_imports ON imported_lines (source, line)")


def _digests(tree: Json, *size_and_result: object) -> list[str]:
    """Of what tells the game that a tree came from, and of its main line."""
    source, line = [*size_and_result, tree["facts"]], [*map(_link_text, _changes(tree))]
    return [
        sha256(json.dumps(each, sort_keys=True).encode()).hexdigest() for each in (source, line)
    ]


def _was_never_played(apps: Any, tree: Json) -> bool:
    """False where nothing tells, as for a study of an import that has been deleted."""
    width, height, result = tree["width"], tree["height"], tree["facts"]["RE"]
    line = _changes(tree)
    # Only the turns of a game that was played here have the time that they took.
    if timed := [step for step in tree["steps"] if "spent" in step]:
        if line[-len(timed) :] != timed:
            return True
        dots = [step["dot"] for step in timed if step["kind"] == "move"]
        ending_so = (
            {"events__data__moves": len(dots), "events__data__dot": dots[-1]} if dots else {}
        )
        alike = apps.get_model("games", "Game").objects.filter(
            width=width, height=height, result=result
        )
        return not alike.filter(moves=len(dots), **ending_so).exists()
    source, own = _digests(tree, width, height, result)
    with connection.cursor() as cursor:
        cursor.execute("SELECT DISTINCT line FROM imported_lines WHERE source = %s", [source])
        played = cursor.fetchall()
    return bool(played) and (own,) not in played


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
