"""Turns each stored tree into its study's one chapter, with a row for each step."""

import json
import zlib
from hashlib import sha256
from typing import Any

from django.db import connection, migrations, models

from runtime import backfill

LETTERS = {"blue": "B", "red": "W"}
INSERT = """
    INSERT INTO studies_node (chapter_id, "key", parent, "rank", step, notes, is_played)
    VALUES (%s, %s, %s, %s, %s, %s, %s)
"""

Json = dict[str, Any]


def gather_no_statistics(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL takes a chapter that is newer than its statistics to have one node.

    Either index then seems as good, and each step along a line may read the whole chapter.
    """
    if connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE studies_node ALTER chapter_id SET STATISTICS 0")


def fill_chapters(apps: Any, schema_editor: Any) -> None:
    study_model, chapter_model = (apps.get_model("studies", name) for name in ("Study", "Chapter"))
    for studies in backfill.batches(study_model.objects.only("tree", "title"), 50):
        chapters = [chapter_model(id=it.pk, study=it, order=1, title=it.title) for it in studies]
        # A generator, so that only one tree at a time is unpacked.
        nodes: Any = (node for each in chapters for node in _fill(each))
        with connection.cursor() as cursor:
            cursor.executemany(INSERT, nodes)
        chapter_model.objects.bulk_create(chapters)
    study_model.objects.update(presenter=models.F("owner"), presenting_since=models.F("saved_at"))


def _fill(chapter: Any) -> list[tuple[Any, ...]]:
    """Sets a chapter's columns from its study's tree, and returns its nodes."""
    heading = json.loads(zlib.decompress(chapter.study.tree))
    del heading["version"]
    steps = heading.pop("steps")
    nodes = [_node(chapter.pk, index, step) for index, step in enumerate(steps)]
    chapter.heading, chapter.result_line = _encoded(heading), _digest_of_main_line(steps)
    chapter.node_count = len(nodes)
    chapter.size = len(chapter.heading) + sum(len(node[4]) + len(node[5]) for node in nodes)
    return nodes


def _node(chapter_id: str, index: int, step: Json) -> tuple[Any, ...]:
    notes: Json = {name: step[name] for name in ("comment", "marks") if name in step}
    rest = {name: value for name, value in step.items() if name not in ("parent", *notes)}
    parent = str(step["parent"]) if index else ""
    return chapter_id, str(index), parent, index, _encoded(rest), _encoded(notes), False


def _encoded(value: Json) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="surrogatepass")


def _digest_of_main_line(steps: list[Json]) -> str:
    texts, last = [], 0
    for index, step in enumerate(steps):
        if step["parent"] == last:
            last = index
            if "kind" in step:
                texts.append(_link_text(step))
    return sha256(",".join(texts).encode()).hexdigest()


def _link_text(step: Json) -> str:
    if step["kind"] == "set-up":
        return f"S{step['blue']}.{step['red']}.{step['empty']}.{LETTERS[step['to_move']]}"
    if step["kind"] == "stop":
        return f"{LETTERS[step['colour']]}stop"
    rings = [realm["ring"] for realm in step["realms"] if realm["owner"] == step["colour"]]
    return LETTERS[step["colour"]] + ".".join([step["dot"], *rings])


class Migration(migrations.Migration):
    dependencies = [("studies", "0010_chapters_and_members")]

    operations = [migrations.RunPython(gather_no_statistics), migrations.RunPython(fill_chapters)]
