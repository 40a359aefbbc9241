"""What the study board's script counts on from the server. tests/js has the script's side."""

import json

import pytest

from tests.support.puzzles import TWO_MOVES, TWO_WAYS, add_to_site
from tests.support.studies import Board, step

RULES = (
    "RU[Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,ScoreTerr=0,"
    "InstantWin=0]"
)
# Blue has closed one dot. Red has two in a pool that is not closed.
COUNTED = (
    f"{RULES}RE[W+1]AB[cb][bc][dc][ff][gf]AW[cc][fe][ge][ef][hf][fg]"
    ";B[cd.cbdccdbccb];W[gg]TB[]TW[.fegehfggfgeffe]"
)


@pytest.fixture
def author(client_of, member):
    return client_of(member)


def call(client, name, **body):
    return client.post(f"/studies/{name}/", json.dumps(body), "application/json")


def board_at(client, address):
    return client.get(address).context["board_data"]


def imported(client, record):
    return client.post("/games/import/", {"text": record}, follow=True)


def tree_from(client, nodes):
    return imported(client, f"(;GM[40]SZ[9]{nodes})").context["board_data"]["tree"]


def shown_dots(data):
    steps, index, dots = data["tree"]["steps"] + data["linked_steps"], data["shown"], []
    while index:
        dots.insert(0, steps[index].get("dot"))
        index = steps[index]["parent"]
    return dots


def test_a_counted_game_s_leads_end_at_its_result_and_its_study_keeps_the_pools(author):
    tree = tree_from(author, COUNTED)
    assert call(author, "leads", tree=tree).json()["leads"][-2:] == [1, -1]

    stored = board_at(author, call(author, "save", tree=tree).json()["url"])["tree"]
    assert [pool["owner"] for pool in stored["steps"][-1]["pools"]] == ["red"]
    assert call(author, "judge", tree=stored).json()["count"]["totals"] == {"blue": 1, "red": 2}


def test_a_study_s_link_outlasts_a_change_of_its_main_line(author, member):
    board = Board.new(member, "RE[B+R];B[aa];W[bb];B[cc]")
    board.do("add", node="1", steps=[step("Wee")])
    assert "RE[B+R]" in author.get(board.file("sgf")).text

    board.do("reorder", places=[{"node": "Wee", "index": 0}])
    linked = board_at(author, f"{board.url}?move=0&line=Baa,Wbb,Bcc")
    assert (shown_dots(linked), linked["linked_steps"]) == (["aa", "bb", "cc"], [])
    assert "RE[" not in author.get(board.file("sgf")).text


def test_a_link_may_hold_900_moves(client):
    letters = "abcdefghijklmnopqrstuvwxyzABCD"
    points = [column + row for row in letters for column in letters]
    line = ",".join("BW"[number % 2] + point for number, point in enumerate(points))
    assert shown_dots(board_at(client, f"/studies/new/?size=39x32&line={line}")) == points


def test_a_record_s_marks_annotator_and_komi_reach_the_page(author):
    marks = "TR[ee]SQ[dd]CR[de]MA[aa]LB[ed:A][ff:<b>]"
    page = imported(author, f"(;GM[40]SZ[9]RU[russian]AN[Teacher <i>]KM[0.5];B[dd];W[de]{marks})")
    assert "Annotated by Teacher &lt;i&gt;" in page.text
    assert "0.5" in page.text.split('id="komi"')[1].split("</")[0]
    shown = page.context["board_data"]["shown_marks"]
    names = sorted(f"{mark['point']} {mark.get('shape') or mark['label']}" for mark in shown)
    assert names == ["aa cross", "dd square", "de circle", "ed A", "ee triangle", "ff <b>"]


def test_a_set_up_in_a_record_s_branch_has_a_link(author):
    branches = "(;B[ee];W[ed])(;AW[gg]AE[dd]C[Suppose so];B[dd])"
    page = imported(author, f"(;GM[40]SZ[9]RU[russian];B[dd];W[de]{branches})")
    data = board_at(author, f"{page.request['PATH_INFO']}?move=2&line=S.gg.dd.B,Bdd")
    assert (shown_dots(data), data["linked_steps"]) == (["dd", "de", None, "dd"], [])
    assert data["tree"]["steps"][data["shown"] - 1]["comment"] == "Suppose so"


def test_a_linked_set_up_s_marks_outlast_pictures_saving_and_export(author):
    query = "size=9&line=Scbbc.cc..W&marks=TRcc,LBgb5%25252C%252C+%26%C5%BC"
    marks = [{"point": "cc", "shape": "triangle"}, {"point": "gb", "label": "5%2C, &ż"}]
    assert "5%2C, &amp;ż" in author.get(f"/studies/new.svg?{query}").text
    data = board_at(author, f"/studies/new/?{query}")
    tree = data["tree"] | {"steps": data["tree"]["steps"] + data["linked_steps"]}
    tree["steps"][-1]["marks"] = data["shown_marks"]

    saved = board_at(author, call(author, "save", tree=tree).json()["url"])
    read_back = imported(author, call(author, "export", tree=tree).text).context["board_data"]
    assert [each["shown_marks"] for each in (data, saved, read_back)] == [marks] * 3


def test_each_puzzle_has_a_board_of_its_own_with_its_marks(client):
    queries = set()
    for puzzle in (TWO_MOVES, TWO_WAYS):
        tree = client.get(add_to_site(puzzle)).context["puzzle_data"]["tree"]
        [mark] = tree["steps"][0]["marks"]
        set_up = "{blue}.{red}".format(**tree["set_up"])
        data = board_at(
            client, f"/studies/new/?size=9&set_up={set_up}&set_up_marks=TR{mark['point']}"
        )
        assert data["tree"]["steps"][0]["marks"] == [mark]
        queries.add(data["query"])
    assert len(queries) == 2


def test_advice_after_both_have_stopped_is_refused_as_the_game_s_end(client):
    data = board_at(client, "/studies/new/?variant=no-territory&size=9&line=Baa,Wab,Bstop,Wstop")
    tree = data["tree"] | {"steps": data["tree"]["steps"] + data["linked_steps"]}
    assert call(client, "suggest", tree=tree).json()["reason"] == "game-over"
