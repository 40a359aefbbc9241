"""A chapter for those who do not have its page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from kropki.sgf.writer import encode_sgf
from kropki.tree import Tree
from studies import nodes
from studies.models import Chapter
from studies.refusals import StudyRefusal
from studies.rows import ROOT_KEY, Row


def record_of(chapter: Chapter) -> bytes:
    tree = nodes.tree_of(chapter)
    tree.facts = tree.facts | {"GN": chapter.title}
    return encode_sgf(tree)


def records_of(chapters: Iterable[Chapter]) -> Iterator[bytes]:
    """One at a time, and without any that has been deleted meanwhile."""
    for chapter in chapters:
        with suppress(StudyRefusal):
            yield from map(record_of, Chapter.objects.filter(pk=chapter.pk))


def shown_tree(chapter: Chapter) -> Tree:
    """For pictures and embeds, which must neither spoil an exercise nor help a game's players."""
    rows = nodes.all_of(chapter)
    if chapter.exercise:
        rows = _path_to(rows, chapter.exercise)
    if chapter.game_id:
        rows = [row._replace(notes={}) for row in rows if row.is_played or row.key == ROOT_KEY]
    return nodes.tree_of(chapter, rows)


def _path_to(rows: list[Row], key: str) -> list[Row]:
    """An exercise whose position has been removed begins at the root."""
    by_key = {row.key: row for row in rows}
    path = [by_key.get(key, rows[0])]
    while path[-1].parent:
        path.append(by_key[path[-1].parent])
    return path[::-1]
