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


def fill_chapters(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("studies", "Study")
    chapters = apps.get_model("studies", "Chapter").objects
    for studies in backfill.batches(model.objects.only("tree", "title"), 20):
        for study in studies:
            heading = json.loads(zlib.decompress(study.tree))
            del heading["version"]
            steps = heading.pop("steps")
            nodes = [_node(study.pk, index, step) for index, step in enumerate(steps)]
            chapters.create(
                id=study.pk,
                study=study,
                order=1,
                title=study.title,
                heading=_encoded(heading),
                result_line=_digest_of_main_line(steps),
                node_count=len(nodes),
                size=len(_encoded(heading)) + sum(len(node[4]) + len(node[5]) for node in nodes),
            )
            with connection.cursor() as cursor:
                cursor.executemany(INSERT, nodes)
    model.objects.update(presenter=models.F("owner"))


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

    operations = [migrations.RunPython(fill_chapters)]
