"""Reads and writes a chapter's nodes. An edit's queries do not grow with the chapter."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import F, Max

from kropki.serial import Json
from kropki.tree import Tree
from kropki.tree_json import tree_from_json
from runtime.id_lists import among
from studies import rows
from studies.models import Chapter, Node
from studies.refusals import StudyRefusal
from studies.rows import Content, Line, Row, decoded, encoded
from studies.wire import NodeJson, TreePatch

_COLUMNS = ("key", "parent", "step", "notes", "is_played")
_INSERT = """
    INSERT INTO studies_node (chapter_id, "key", parent, "rank", step, notes, is_played)
"""
# From a node towards the root, as far as the first checkpoint.
_LINE = """
    WITH RECURSIVE line AS (
        SELECT 0 AS depth, "key", parent, step, checkpoint FROM studies_node
        WHERE chapter_id = %(chapter)s AND "key" = %(key)s
        UNION ALL
        SELECT depth + 1, node."key", node.parent, node.step, node.checkpoint
        FROM line CROSS JOIN {join}
    )
    SELECT "key", step, checkpoint FROM line ORDER BY depth DESC
"""
_BRANCH = """
    WITH RECURSIVE branch AS (
        SELECT "key", parent, step, notes, is_played, "rank" FROM studies_node
        WHERE chapter_id = %(chapter)s AND "key" = %(key)s
        UNION ALL
        SELECT node."key", node.parent, node.step, node.notes, node.is_played, node."rank"
        FROM branch CROSS JOIN {join}
    )
    SELECT "key", parent, step, notes, is_played FROM branch ORDER BY "rank"
"""
_UP = 'line.checkpoint IS NULL AND node."key" = line.parent'
_DOWN = 'node.parent = branch."key"'


@dataclass
class Patch:
    """What an operation does to a chapter's rows."""

    added: list[Row] = field(default_factory=list)
    """Each after its parent. They become their parents' last children."""
    replaced: list[tuple[Row, Row]] = field(default_factory=list)
    """Each as it was, and as it is to be."""
    removed: list[Row] = field(default_factory=list)
    """A branch, in reading order."""
    orders: dict[str, list[str]] = field(default_factory=dict)
    """Maps a node's key to those of all its children, in their new order."""
    checkpoints: dict[str, Json | None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.added or self.replaced or self.removed or self.orders)

    @property
    def growth(self) -> int:
        """In bytes."""
        new = [*self.added, *(row for _, row in self.replaced)]
        old = [*self.removed, *(row for row, _ in self.replaced)]
        return sum(row.size for row in new) - sum(row.size for row in old)

    def as_json(self) -> TreePatch:
        return {
            "nodes": [*map(_node_json, [*self.added, *(row for _, row in self.replaced)])],
            "removed": [row.key for row in self.removed[:1]],
            "orders": self.orders,
        }


def find(chapter: Chapter, keys: Collection[str]) -> dict[str, Row]:
    found = chapter.nodes.filter(key__in=among(keys)).values_list(*_COLUMNS)
    return {columns[0]: Row(*columns) for columns in found}


def played(chapter: Chapter) -> list[Row]:
    """The line of the game that the chapter follows, without the root."""
    found = chapter.nodes.filter(is_played=True).values_list(*_COLUMNS)
    return rows.in_reading_order([Row(rows.ROOT_KEY, "", {}, {}), *map(Row._make, found)])[1:]


def children(chapter: Chapter, keys: Collection[str]) -> defaultdict[str, list[Row]]:
    """By parent, in their order."""
    found = chapter.nodes.filter(parent__in=among(keys)).order_by("parent", "rank")
    families = defaultdict(list)
    for row in map(Row._make, found.values_list(*_COLUMNS)):
        families[row.parent].append(row)
    return families


def line_to(chapter: Chapter, key: str) -> Line | None:
    if not (found := _query(_LINE, _UP, chapter, key)):
        return None
    checkpoint = found[0][2] and decoded(found[0][2])
    return Line(chapter.heading, checkpoint, [(key, decoded(step)) for key, step, _ in found])


def branch(chapter: Chapter, key: str) -> list[Row]:
    """A node and all that follow it, in reading order. It is empty if the node is gone."""
    found = (
        Row(own_key, parent, decoded(step), decoded(notes), bool(is_played))
        for own_key, parent, step, notes, is_played in _query(_BRANCH, _DOWN, chapter, key)
    )
    return rows.in_reading_order(found, key)


def all_of(chapter: Chapter) -> list[Row]:
    """In reading order. Raises `StudyRefusal` if the chapter has just been deleted."""
    if not (found := chapter.nodes.order_by("rank").values_list(*_COLUMNS)):
        raise StudyRefusal("chapter-gone")
    return rows.in_reading_order(map(Row._make, found))


def tree_of(chapter: Chapter, ordered: list[Row] | None = None) -> Tree:
    """The tree of all its rows, or of these. It has a result only while that is its main line's."""
    ordered = ordered or all_of(chapter)
    tree = tree_from_json(rows.tree_json_of(chapter.heading, ordered))
    if rows.digest_of(row.step for row in rows.main_line(ordered)) != chapter.result_line:
        tree.facts = {name: value for name, value in tree.facts.items() if name != "RE"}
    return tree


def insert(chapter: Chapter, content: Content) -> None:
    """Stores a new chapter's nodes. Models would hold the write lock several times as long."""
    values = [(chapter.pk, *node, False) for node in content.nodes]
    with connection.cursor() as cursor:
        cursor.executemany(f"{_INSERT} VALUES (%s, %s, %s, %s, %s, %s, %s)", values)


def copy(source: Chapter, target: Chapter) -> None:
    columns = '"key", parent, "rank", step, notes, is_played'
    with connection.cursor() as cursor:
        cursor.execute(
            f"{_INSERT} SELECT %s, {columns} FROM studies_node WHERE chapter_id = %s",
            [target.pk, source.pk],
        )


def write(chapter: Chapter, patch: Patch, **columns: object) -> None:
    """Applies a patch, and sets these columns of the chapter. Its study must be locked."""
    if patch.removed:
        chapter.nodes.filter(key__in=among([row.key for row in patch.removed])).delete()
    if patch.added:
        parents = {row.parent for row in patch.added} - {row.key for row in patch.added}
        siblings = chapter.nodes.filter(parent__in=among(parents))
        first_rank = (siblings.aggregate(last=Max("rank"))["last"] or 0) + 1
        Node.objects.bulk_create(
            Node(chapter=chapter, rank=rank, **row._asdict())
            for rank, row in enumerate(patch.added, first_rank)
        )
    _update(
        chapter,
        "step = %s, notes = %s, is_played = %s",
        {
            row.key: (encoded(row.step), encoded(row.notes), row.is_played)
            for _, row in patch.replaced
        },
    )
    ranks = {key: (rank,) for keys in patch.orders.values() for rank, key in enumerate(keys)}
    _update(chapter, '"rank" = %s', ranks)
    checkpoints = {key: (each and encoded(each),) for key, each in patch.checkpoints.items()}
    _update(chapter, "checkpoint = %s", checkpoints)
    Chapter.objects.filter(pk=chapter.pk).update(
        revision=F("revision") + 1,
        node_count=F("node_count") + len(patch.added) - len(patch.removed),
        size=F("size") + patch.growth,
        **columns,
    )


def _update(chapter: Chapter, assignments: str, values: Mapping[str, tuple[Any, ...]]) -> None:
    if values:
        with connection.cursor() as cursor:
            cursor.executemany(
                f'UPDATE studies_node SET {assignments} WHERE chapter_id = %s AND "key" = %s',
                [(*each, chapter.pk, key) for key, each in values.items()],
            )


def _query(sql: str, condition: str, chapter: Chapter, key: str) -> list[Any]:
    join = f"studies_node node WHERE node.chapter_id = %(chapter)s AND {condition}"
    if connection.vendor == "postgresql":
        # Its planner could otherwise choose to read the whole chapter at each step.
        join = f"LATERAL (SELECT * FROM {join} OFFSET 0) node"
    with connection.cursor() as cursor:
        cursor.execute(sql.format(join=join), {"chapter": chapter.pk, "key": key})
        return list(cursor.fetchall())


def _node_json(row: Row) -> NodeJson:
    return {
        "key": row.key,
        "parent": row.parent,
        "step": row.step_json(-1),
        "is_played": row.is_played,
        "is_right": "is_right" in row.notes,
    }
