"""A wrong move is corrected in place, and the later ones stay where they are legal."""

from kropki.tree_json import tree_json
from studies import nodes
from studies.editing import patches, replays
from tests.support.studies import Board, line, step

CAPTURE = ";B[cb];W[cc];B[bc];W[gg];B[dc];W[gh];B[cd.cbdccdbccb];W[hh]"


def test_later_moves_variations_and_notes_stay(member):
    board = Board.new(member, "RE[B+R];B[aa]C[Why?](;W[bb]TR[aa];B[cc])(;W[dd])")
    board.do("correct", node="1", was="Baa", step=step("Bii"))
    assert board.moves == ";B[ii]C[Why?](;W[bb]TR[aa];B[cc])(;W[dd])"
    assert "RE" not in nodes.tree_of(board.chapter).facts
    board.do("correct", node="1", was="Bii", step=step("Baa"))
    assert nodes.tree_of(board.chapter).facts["RE"] == "B+R"


def test_a_move_that_becomes_illegal_leaves_its_notes_and_comes_back_with_an_undo(member):
    board = Board.new(member, ";B[aa];W[bb]C[Kept];B[cc]")
    before = board.rows
    board.do("correct", node="1", was="Baa", step=step("Bbb"))
    assert board.moves == ";B[bb];C[Kept];B[cc]"
    board.do("correct", node="1", was="Bbb", step=step("Baa"), later=[step("Wbb", key="2")])
    assert board.rows == before


def test_a_correction_does_not_take_back_what_was_since_added_to_a_set_up(member):
    board = Board.new(member, ";B[aa];AW[ee][ff]")
    stale = {"key": "2", "parent": -1, "kind": "set-up", "red": "ee"}
    board.do("correct", node="1", was="Baa", step=step("Bbb"), later=[stale])
    assert board.rows["2"].step["red"] == "eeff"


def test_a_realm_that_no_longer_closes_goes_and_its_dot_stays(member):
    board = Board.new(member, CAPTURE)
    assert board.rows["8"].step["score"]["blue"] == 1
    board.do("correct", node="3", was="Bbc", step=step("Baa"))
    assert board.moves.endswith(";B[cd];W[hh]")
    assert board.rows["8"].step["score"]["blue"] == 0


def test_where_rings_close_by_themselves_a_correction_can_make_a_capture(member):
    moves = ";B[cb];W[cc];B[aa];W[gg];B[dc];W[gh];B[cd];W[hh]"
    board = Board.new(member, moves, root="SZ[9]RU[russian]")
    board.do("correct", node="3", was="Baa", step=step("Bbc"))
    assert [board.rows[key].step["score"]["blue"] for key in "678"] == [0, 1, 1]


def test_later_moves_are_judged_on_the_corrected_position_and_no_old_checkpoint(
    member, monkeypatch
):
    monkeypatch.setattr(replays, "CHECKPOINT_INTERVAL", 2)
    board = Board.new(member, ";B[aa];W[bb];B[cc];W[dd]")
    board.do("add", node="4", steps=line("Bee"))
    board.do("correct", node="1", was="Baa", step=step("Bii"))
    assert board.send("add", node="Bee", steps=line("Wii")) == "point-taken"
    assert board.send("add", node="Bee", steps=line("Waa")) == "applied"


def test_a_correction_that_does_not_apply_is_refused(member, monkeypatch):
    board = Board.new(member, ";B[st];W[bb];B[cc]", root="SZ[20]RU[russian]")
    before = board.rows
    assert board.send("correct", node="2", was="Wdd", step=step("Wee")) == "step-changed"
    assert board.send("correct", node="1", was="Bstop", step=step("Bee")) == "step-changed"
    assert board.send("correct", node="2", was="Wbb", step=step("Wst")) == "point-taken"
    assert board.send("correct", node="0", was="-", step=step("Bee")) == "first-position"
    assert board.send("correct", node="9", was="Baa", step=step("Bee")) == "position-gone"
    monkeypatch.setattr(patches, "MAX_STEPS_AT_ONCE", 1)
    assert board.send("correct", node="1", was="Bst", step=step("Bee")) == "too-far-back"
    assert board.rows == before


def test_the_preview_is_what_the_correction_then_does(client, member):
    board = Board.new(member, CAPTURE)
    tree = tree_json(nodes.tree_of(board.chapter))
    later = [each | {"key": "k", "parent": at - 1} for at, each in enumerate(tree["steps"][4:])]
    body = {"tree": tree | {"steps": tree["steps"][:3]}, "step": step("Bgg"), "later": later}
    preview = client.post("/studies/correct/", body, "application/json").json()["steps"]
    board.do("correct", node="3", was="Bbc", step=step("Bgg"))
    assert preview == [row.step_json(-1) for row in board.rows.values()][3:]

    for bad in ({"parent": 0}, {"dot": ""}, {"realms": [{"owner": "red", "ring": "?"}]}):
        answer = client.post(
            "/studies/correct/", body | {"later": [later[0] | bad]}, "application/json"
        )
        assert answer.status_code == 400, bad
