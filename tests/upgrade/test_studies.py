"""A stored study's links keep their positions, and its result stays only if it was played."""

import json
import zlib

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site
from tests.upgrade.release import STUDY, get, rolled_back

AWKWARD = (
    "(;GM[40]SZ[9]RU[MustSurr=0,MinArea=0,Stop=0]RE[B+1]AB[cb][bc][dc]AW[cc]"
    ";B[cd.cbdccdbccb]TR[aa]LB[bb:ż]AR[aa:ee](;AW[gg]AE[cb]PL[B];B[hh])(;C[No move];W[ff]))"
    "(;GM[40]SZ[9]RU[russian]RE[W+R];B[aa];W[bb]C[W pressed STOP];B[cc])"
)


def pictures_round_a_new_main_line():
    from studies.models import Chapter
    from tests.support.studies import Board, step

    def pictures():
        queries = ("move=1", "move=2", "move=1&line=Wed", "move=2&line=Baa")
        return [get(f"/studies/{STUDY['id']}.svg?{query}") for query in queries]

    before = pictures()
    board = Board(Chapter.objects.get(pk=STUDY["id"]))
    board.do("remove", node="1")
    board.do("add", node="0", steps=[step("Bii")])
    return before, pictures()


def studies_of(game_id):
    """The stored trees of a game: whole, cut short, played on, and with another main line."""
    from dataclasses import replace

    from games.history.trees import tree_of
    from games.models import Game
    from kropki.tree import Step
    from kropki.tree_json import packed

    tree = tree_of(Game.objects.get(pk=game_id))
    steps = tree.steps
    later = Step(len(steps) - 1, *steps[1][1:4])
    swapped = [
        steps[0],
        later._replace(parent=0),
        *(step._replace(parent=step.parent and step.parent + 1) for step in steps[1:]),
    ]
    lines = (steps, steps[:-1], [*steps, later], swapped)
    return [packed(replace(tree, steps=changed)) for changed in lines]


def results_kept(trees):
    """Stores the trees as studies just before the migration, and says which keep their result."""
    before = [("games", "0010_featured_game_and_no_shows"), ("studies", "0006_numbered_line")]
    studies = MigrationExecutor(connection).migrate(before).apps.get_model("studies.Study").objects
    stored = studies.values("owner_id", "saved_at").get()
    copies = [studies.create(tree=tree, **stored).pk for tree in trees]
    MigrationExecutor(connection).migrate([("studies", "0007_pin_main_lines")])
    migrated = (json.loads(zlib.decompress(studies.get(pk=each).tree)) for each in copies)
    return ["RE" in tree["facts"] for tree in migrated]


def chapters_from_trees():
    """Stores awkward trees just before studies got chapters. Returns them as read and as stored."""
    from kropki.sgf.record import read
    from kropki.tree_json import packed, tree_json
    from studies import nodes
    from studies.models import Chapter
    from studies.rows import Content

    trees = [record.tree for record in read(AWKWARD)]
    trees[0].amend(1, comment="a\0b 😀")
    trees[0].facts["GC"] = "c\0d"
    executor = MigrationExecutor(connection)
    executor.migrate([("studies", "0009_remove_review_is_outdated")])
    state = executor.loader.project_state(("studies", "0009_remove_review_is_outdated"))
    studies = state.apps.get_model("studies.Study").objects
    stored = studies.values("owner_id", "saved_at", "title").get()
    copies = [studies.create(tree=packed(tree), **stored).pk for tree in trees]
    release.migrate()
    chapters = [Chapter.objects.get(pk=each, study=each) for each in copies]
    return (
        [(tree_json(nodes.tree_of(each)), each.size, each.node_count) for each in chapters],
        [(tree_json(tree), Content.of(tree).size, len(tree.steps)) for tree in trees],
    )


@pytest.mark.parametrize("database", DATABASES)
def test_a_stored_tree_becomes_a_chapter_with_all_that_it_held(tmp_path, database):
    with released_site(tmp_path, database, 2) as site:
        found, expected = site.backstage(chapters_from_trees)
    assert (len(found), found) == (2, expected)


def test_a_link_that_counts_moves_keeps_its_position(upgraded):
    before, after = upgraded.backstage(rolled_back, pictures_round_a_new_main_line)
    assert ({status for status, _ in before}, len(set(before))) == ({200}, 4)
    assert after == before


def test_a_result_stays_only_with_the_line_that_was_played(upgraded, tmp_path):
    games = [release.GAMES[name]["id"] for name in ("resigned", "import of a count")]
    trees = [tree for game_id in games for tree in upgraded.backstage(studies_of, game_id)]
    with released_site(tmp_path, "sqlite") as site:
        assert site.backstage(results_kept, trees) == [True, False, False, False] * 2
