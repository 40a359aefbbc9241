"""The operations by which a chapter is edited, and the log that they leave."""

from itertools import pairwise
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kropki import Variant
from kropki.tree import Tree
from kropki.tree_json import step_json, tree_json
from runtime.errors import Refusal
from studies import chapters, log, nodes, replaying, services
from studies.editing import replays, service
from studies.models import Node
from studies.rows import Content
from tests.site.test_growth import steps_of
from tests.support.random_games import random_game
from tests.support.studies import Board, line, operation, step

CROSS, SQUARE = {"point": "aa", "shape": "cross"}, {"point": "bb", "shape": "square"}
RING = [{"owner": "blue", "ring": "cbdccdbccb"}]


@pytest.fixture
def board(member):
    return Board.new(member, ";B[aa];W[bb];B[cc]")


def empty_steps(count):
    return [{"key": str(at + 1), "parent": at - 1} for at in range(count)]


def post(client, board, user, operations):
    body = {"user": user.pk, "operations": operations}
    return client.post(f"{board.url}edits/", body, "application/json")


def test_each_kind_of_operation_is_stored_and_logged_in_order(board):
    board.do("add", node="1", steps=[*line("Wee Bff"), step("Wgg")])
    board.do("comment", node="Wee", text="a\r\nb\0", was="")
    board.do("marks", node="Wee", add=[CROSS], remove=[])
    board.do("reorder", places=[{"node": "Wgg", "index": 0}])
    board.do("remove", node="2")
    assert board.moves == ";B[aa](;W[gg])(;W[ee]MA[aa]C[a\nb\0];B[ff])"
    edits = log.load(board.study_id, 0, 5)
    assert [edit["seq"] for edit in edits] == [1, 2, 3, 4, 5]
    assert [node["parent"] for node in edits[0]["patch"]["nodes"]] == ["1", "Wee", "1"]
    assert edits[3]["patch"]["orders"] == {"1": ["Wgg", "2", "Wee"]}
    assert edits[4]["patch"]["removed"] == ["2"]
    chapter, content = board.chapter, Content.of(nodes.tree_of(board.chapter))
    assert (chapter.node_count, chapter.size) == (Node.objects.count(), content.size)


def test_a_resend_is_applied_once_even_if_it_did_nothing_at_first(board):
    addition = operation("add", board.id, node="3", steps=[step("Wdd")])
    removal = operation("remove", board.id, node="Wee")
    first = board.apply([addition, removal])
    assert [outcome["has_changed"] for outcome in first] == [True, False]
    board.do("remove", node="Wdd")
    board.do("add", node="3", steps=[step("Wee")])
    assert [outcome["seq"] for outcome in board.apply([addition, removal])] == [1, 2]
    assert (board.moves, board.study.seq) == (";B[aa];W[bb];B[cc];W[ee]", 4)


def test_two_who_play_the_same_move_add_it_once(board):
    board.do("add", node="3", steps=line("Wdd"))
    board.do("add", node="3", steps=line("Wdd Bee"))
    assert board.moves == ";B[aa];W[bb];B[cc];W[dd];B[ee]"


def test_two_who_mark_one_position_keep_each_other_s_marks(board):
    label = {"point": "cc", "label": " A "}
    board.do("marks", node="1", add=[CROSS, label], remove=[])
    board.do("marks", node="1", add=[SQUARE], remove=[label])
    assert board.rows["1"].notes == {"marks": [CROSS, SQUARE]}


@pytest.mark.parametrize(
    ("kind", "fields", "reason"),
    [
        ("add", {"node": "gone", "steps": [step("Wdd")]}, "position-gone"),
        ("add", {"node": "3", "steps": line("Wdd Baa")}, "point-taken"),
        ("add", {"node": "3", "steps": [step("Wdd", key="0")]}, "step-changed"),
        ("add", {"node": "3", "steps": [step("Wdd", parent=0)]}, ""),
        ("add", {"node": "3", "steps": [step("Wdd"), step("Wee", key="Wdd")]}, ""),
        ("remove", {"node": "0"}, "first-position"),
        ("remove", {"node": "2", "extent": {"steps": 1, "annotated": 0}}, "built-upon"),
        ("comment", {"node": "1", "text": "new", "was": "older"}, "comment-changed"),
        ("comment", {"node": "gone", "text": "new", "was": ""}, "position-gone"),
        ("marks", {"node": "1", "add": [CROSS | {"point": "zz"}], "remove": []}, "off-board"),
        ("reorder", {"places": [{"node": "0", "index": 0}]}, "position-gone"),
        ("reorder", {"places": [{"node": "1", "index": 0}] * 200}, ""),
        ("accept", {"node": "gone", "is_right": True}, "position-gone"),
        ("show", {"node": "gone"}, "position-gone"),
        ("exercise", {"node": "gone"}, "position-gone"),
    ],
)
def test_one_that_does_not_apply_is_refused_and_the_next_goes_on(board, kind, fields, reason):
    before = board.rows
    refused, later = board.apply(
        [operation(kind, board.id, **fields), operation("show", board.id, node="1")]
    )
    assert (refused["reason"], bool(refused["message"])) == (reason, True)
    assert (later["seq"], board.rows) == (1, before)


def test_an_operation_reaches_no_chapter_of_another_study(board, other):
    theirs = Board.new(other, ";B[aa]")
    [outcome] = board.apply([operation("remove", theirs.id, node="1")])
    assert (outcome["reason"], theirs.moves) == ("chapter-gone", ";B[aa]")


def test_the_rules_and_not_the_page_give_realms_and_scores(member):
    board = Board.new(member, "AB[cb][bc][dc]AW[cc]")
    forged = step("Baa", score={"blue": 9, "red": 9})
    offline = step("Bcd", choice={"move": "cd", "enclose_all": True})
    board.do("add", node="0", steps=[forged, offline])
    assert [board.rows[key].step["score"]["blue"] for key in ("Baa", "Bcd")] == [0, 1]
    assert board.send("add", node="0", steps=[step("Bii", realms=RING)]) != "applied"


def test_a_slow_operation_is_judged_the_same_in_a_child_process(board, monkeypatch):
    monkeypatch.setattr(replaying, "INLINE_TIMEOUT_SECONDS", -1)
    assert board.send("add", node="3", steps=[step("Waa")]) == "point-taken"
    board.do("add", node="3", steps=[step("Wdd")])
    board.do("correct", node="1", was="Baa", step=step("Bii"))
    assert board.moves == ";B[ii];W[bb];B[cc];W[dd]"


def test_one_that_another_overtakes_is_judged_again(board, monkeypatch):
    patch_for = service.patch_for

    def overtaken(*arguments):
        patch = patch_for(*arguments)
        monkeypatch.setattr(service, "patch_for", patch_for)
        board.do("correct", node="1", was="Baa", step=step("Bdd"))
        return patch

    monkeypatch.setattr(service, "patch_for", overtaken)
    assert board.send("add", node="3", steps=[step("Wdd")]) == "point-taken"


def test_a_full_chapter_or_study_takes_nothing_more_but_can_shrink(board, monkeypatch):
    monkeypatch.setattr(service, "MAX_STEPS", 5)
    assert board.send("add", node="3", steps=line("Wdd Bee")) == "too-many-steps"
    board.do("add", node="3", steps=line("Wdd"))
    monkeypatch.setattr(chapters, "MAX_MEGABYTES", 0)
    assert board.send("comment", node="1", text="x", was="") == "study-full"
    assert board.send("remove", node="3") == "applied"


def test_a_batch_stops_where_the_rate_does(board, member, client_of, settings):
    settings.RATES = settings.RATES | {"study_edits": "2 per hour"}
    batch = [operation("show", board.id, node=key) for key in "123"]
    assert len(post(client_of(member), board, member, batch).json()["outcomes"]) == 2
    answer = post(client_of(member), board, member, batch[2:])
    assert (answer.status_code, "Retry-After" in answer, board.study.seq) == (429, True, 2)


def test_a_page_s_operations_are_not_applied_as_whoever_logged_in_since(
    board, member, other, client_of
):
    board.admit(other)
    answer = post(client_of(other), board, member, [operation("remove", board.id, node="1")])
    assert (answer.status_code, board.study.seq) == (403, 0)


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("seed", range(3))
def test_checkpoints_give_the_same_position_as_a_full_replay(member, monkeypatch, variant, seed):
    monkeypatch.setattr(replays, "CHECKPOINT_INTERVAL", 4)
    opening, history = random_game(variant, seed)
    grid = opening.board.grid
    set_up = type(opening.board.dots)(*(tuple(grid.points(each)) for each in opening.board.dots))
    tree, random = Tree.starting(opening.options, set_up, opening.to_move), Random(seed)
    board = Board(services.create(member, "", Content.of(tree)).chapters.get())
    for parent, (turn, reached) in enumerate(history):
        tree.add(parent, turn, reached)
    done = 0
    while done < len(history):
        batch = tree.steps[done + 1 :][: random.randint(5, 25)]
        steps = [
            step_json(each) | {"key": str(done + at + 1), "parent": at - 1}
            for at, each in enumerate(batch)
        ]
        board.do("add", node=str(done), steps=steps)
        done += len(batch)
    chapter = board.chapter
    assert tree_json(nodes.tree_of(chapter)) == tree_json(tree)
    assert chapter.nodes.filter(checkpoint__isnull=False).exists()
    for key, (_, expected) in enumerate(history, 1):
        assert replays._end_of(nodes.line_to(chapter, str(key)), lambda: None)[0] == expected


def test_an_edit_s_queries_and_replay_do_not_grow_with_the_chapter(member):
    def costs(length):
        board = Board.new(member)
        board.do("add", node="0", steps=empty_steps(length))
        board.do("add", node=str(length), steps=[step("Baa")])
        with CaptureQueriesContext(connection) as queries:
            board.do("add", node="Baa", steps=[step("Wbb")])
            board.do("add", node="Baa", steps=[step("Wcc")])
            board.do("reorder", places=[{"node": "Wcc", "index": 0}])
            board.do("comment", node="Wcc", text="x", was="")
            board.do("correct", node="Baa", was="Baa", step=step("Bdd"))
            replayed = len(nodes.line_to(board.chapter, "Wcc").steps)
            board.do("remove", node="1")
        return len(queries), replayed

    assert costs(2 * replays.CHECKPOINT_INTERVAL) == costs(40 * replays.CHECKPOINT_INTERVAL)


def work_of(action):
    """The rows of nodes that PostgreSQL reads for it, or SQLite's hundreds of instructions."""
    if connection.vendor == "sqlite":
        return steps_of(action)
    reads = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s"
    with connection.cursor() as cursor:
        [before] = cursor.execute(reads, ["studies_node"]).fetchone()
        action()
        return cursor.execute(reads, ["studies_node"]).fetchone()[0] - before


def test_a_chapter_that_is_newer_than_the_statistics_is_not_read_once_a_step(member):
    for _ in range(2):
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE studies_node")
        board = Board.new(member)
        board.do("add", node="0", steps=empty_steps(2000))
    assert work_of(lambda: board.do("add", node="2000", steps=[step("Baa")])) < 10 * 2000
    assert work_of(lambda: board.do("remove", node="1")) < 10 * 2000


def test_the_log_keeps_only_its_latest_edits(board, monkeypatch):
    monkeypatch.setattr(log, "KEPT_EDITS", 3)
    monkeypatch.setattr(log, "_PRUNE_EVERY", 5)
    board.apply([operation("show", board.id, node="1") for _ in range(5)])
    assert [edit["seq"] for edit in log.load(board.study_id, 0, 5)] == [3, 4, 5]


def test_the_log_s_size_is_bounded_and_it_still_knows_a_resend(board, monkeypatch):
    monkeypatch.setattr(log, "_MAX_KEPT_BYTES", 50_000)
    texts = ["", *(letter * 20_000 for letter in "abcde")]
    batch = [
        operation("comment", board.id, node="1", text=text, was=was)
        for was, text in pairwise(texts)
    ]
    board.apply(batch)
    assert [*map(log.is_forgotten, log.load(board.study_id, 0, 5))] == [True] * 2 + [False] * 3
    assert [outcome["seq"] for outcome in board.apply(batch)] == [1, 2, 3, 4, 5]


def test_a_page_too_far_behind_or_ahead_cannot_catch_up(board, monkeypatch):
    monkeypatch.setattr(log, "MAX_EDITS_BEHIND", 2)
    monkeypatch.setattr(log, "_MAX_BYTES_BEHIND", 1000)
    board.apply([operation("show", board.id, node="1") for _ in range(3)])
    assert [log.can_catch_up(board.study, seq) for seq in range(5)] == [False, *[True] * 3, False]
    board.do("comment", node="1", text="x" * 1000, was="")
    assert not log.can_catch_up(board.study, 3)


def test_a_chapter_that_is_deleted_while_it_is_read_is_refused(board):
    chapter = board.chapter
    services.delete(board.study)
    with pytest.raises(Refusal, match="has been deleted"):
        nodes.tree_of(chapter)


def test_a_page_has_the_number_of_the_last_edit_in_its_tree(client, member, monkeypatch):
    board, read = Board.new(member), nodes.all_of

    def read_after_an_edit(chapter):
        monkeypatch.setattr(nodes, "all_of", read)
        board.do("add", node="0", steps=[step("Baa")])
        return read(chapter)

    monkeypatch.setattr(nodes, "all_of", read_after_an_edit)
    data = client.get(board.url).context["chapter_data"]
    assert (data["seq"], data["keys"]) == (1, ["0", "Baa"])
