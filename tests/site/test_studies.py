import json
from pathlib import Path

import pytest

from games.history.trees import tree_of
from kropki.scoring import recorded_lead
from kropki.sgf.writer import write
from kropki.tree_json import tree_json
from learning.examples import lesson_json
from learning.lessons import LESSONS
from studies import drafts, replaying
from studies.models import Study
from tests.support.diagrams import BLUE, NO_TERRITORY
from tests.support.records import FOLDER, needs_records, record_at


def call(client, name, **body):
    return client.post(f"/studies/{name}/", json.dumps(body), content_type="application/json")


def move(parent, colour, dot, **more):
    return {"parent": parent, "kind": "move", "colour": colour, "dot": dot, **more}


def set_up(parent, **points):
    return {"parent": parent, "kind": "set-up", **points}


@pytest.fixture
def game(match):
    return match().play("cb cc bc gg dc gh").won_by(BLUE)


@pytest.fixture
def tree(game):
    return tree_json(tree_of(game.game))


def test_a_tried_move_is_judged_under_the_game_s_rules(client, tree):
    assert "cd" in call(client, "judge", tree=tree).json()["hints"]["completing"]
    for choice, score in [({}, 0), ({"enclose": ["cc"]}, 1), ({"enclose_all": True}, 1)]:
        step = call(client, "judge", tree=tree, choice={"move": "cd", **choice}).json()["step"]
        assert (step["colour"], step["score"]["blue"]) == ("blue", score)
    assert "already has a dot" in call(client, "judge", tree=tree, choice={"move": "cc"}).text
    assert "STOP belongs" in call(client, "judge", tree=tree, stop="blue").text


def test_a_study_is_saved_shared_and_exported_and_its_game_is_unchanged(
    client, client_of, member, game, tree
):
    before = write(tree_of(game.game))
    tree["steps"].append(move(1, "red", "aa", comment="<b>or] so</b>"))
    link = call(client_of(member), "save", tree=tree, title="Mój <plan>").json()["url"]
    assert "Mój &lt;plan&gt;" in client.get(link).text
    record = client.get(f"{link[:-1]}.sgf").content.decode()
    assert record.endswith(
        r";B[cb](;W[cc];B[bc];W[gg];B[dc];W[gh])(;W[aa]C[<b>or\] so</b>]))" + "\n"
    )
    assert write(tree_of(game.game)) == before


def test_a_save_adds_nothing_to_another_person_s_study(client_of, member, other, tree):
    call(client_of(member), "save", tree=tree)
    study = Study.objects.get()
    assert call(client_of(other), "save", tree=tree, study=study.pk).status_code == 403
    assert study.chapters.count() == 1


def test_the_server_works_out_scores_and_realms_for_itself(client_of, member, match):
    tree = tree_json(tree_of(match(NO_TERRITORY).game))
    forged = {"realms": [{"owner": "blue", "ring": "cbdccdbccb"}], "score": {"blue": 9, "red": 0}}
    tree["steps"].append(move(0, "blue", "aa", **forged))
    assert call(client_of(member), "export", tree=tree).text.endswith(";B[aa])\n")


@pytest.mark.parametrize(
    "change",
    [
        {"width": 99},
        {"steps": []},
        {"set_up": {"blue": "aaaa"}},
        {"steps": [{"parent": -1}, move(1, "blue", "aa")]},
        {"steps": [{"parent": -1}, move(0, "blue", "ZZ")]},
        {"steps": [{"parent": -1}, set_up(0, blue="ZZ")]},
        {"steps": [{"parent": -1}, set_up(0, blue="aa", red="aa")]},
        {"steps": [{"parent": -1}, set_up(0, red="aa"), move(1, "blue", "aa")]},
        {"steps": [{"parent": -1, "marks": [{"point": "ZZ", "shape": "cross"}]}]},
        {"steps": [{"parent": -1, "marks": [{"point": "aa", "shape": "star"}]}]},
        {"steps": [{"parent": -1}] + [{"parent": 0}] * 20_000},
    ],
)
def test_a_bad_tree_is_refused_and_not_stored(client_of, member, tree, change):
    response = call(client_of(member), "save", tree=tree | change)
    assert (response.status_code, Study.objects.count()) == (400, 0)
    assert response.json()["message"]


@pytest.mark.parametrize("variant", ["territory", "no-territory", "old-standard"])
def test_each_rule_set_has_an_empty_board(client, variant):
    assert (
        f'"variant": "{variant}", "width": 39'
        in client.get(f"/studies/new/?variant={variant}&size=39x32").text
    )
    assert client.get(f"/studies/new/?variant={variant}&size=2").status_code == 400


def test_each_lesson_s_solution_does_what_its_words_say():
    ends = {lesson.key: lesson_json(lesson)["tree"]["steps"][-1]["score"] for lesson in LESSONS}
    assert {key: score["blue"] for key, score in ends.items()} == {
        "dots": 0,
        "capture": 1,
        "more": 3,
        "edge": 0,
        "recapture": 4,
        "pools": 1,
        "pointing": 1,
        "drawing": 2,
        "count": 0,
        "stop": 1,
    }
    assert {score["red"] for score in ends.values()} == {0}


def test_a_slow_replay_gets_the_same_answers_from_a_child_process(client, tree, monkeypatch):
    steps = [move(6, "blue", "aa"), move(6, "blue", "cc"), move(99, "blue", "aa")]
    trees = [tree | {"steps": [*tree["steps"], step]} for step in steps]
    here = [call(client, "judge", tree=each) for each in trees]
    monkeypatch.setattr(replaying, "INLINE_TIMEOUT_SECONDS", -1)
    in_child = [call(client, "judge", tree=each) for each in trees]
    assert [answer.status_code for answer in here] == [200, 400, 400]
    assert [answer.text for answer in in_child] == [answer.text for answer in here]

    monkeypatch.setattr(replaying, "CHILD_TIMEOUT_SECONDS", 0)
    long = tree | {"steps": [*tree["steps"], *[steps[0]] * 5000]}
    assert "could not be checked" in call(client, "judge", tree=long).text


def test_a_set_up_is_judged_and_keeps_only_what_it_changes(client, tree):
    def judged(**change):
        return call(client, "judge", tree=tree, set_up=change).json()["step"]

    step = judged(blue="cbaa", red="bc", empty="ggii", to_move="red")
    assert [step[name] for name in ("blue", "red", "empty", "to_move")] == ["aa", "bc", "gg", "red"]
    assert judged(to_move="red")["kind"] == "set-up"
    assert "kind" not in judged(blue="cb", empty="ii", to_move="blue")


def test_a_saved_set_up_has_the_realms_that_the_rules_leave(client_of, member, tree):
    ring = [{"owner": "blue", "ring": "cbdccdbccb"}]
    marks = [{"point": "aa", "label": " A\n]"}, {"point": "bb", "shape": "square"}]
    tree["steps"] += [
        move(6, "blue", "cd", realms=ring),
        set_up(7, red="aa", marks=marks),
        set_up(7, empty="cb", realms=ring),
    ]
    link = call(client_of(member), "save", tree=tree).json()["url"]
    kept, opened = client_of(member).get(link).context["board_data"]["tree"]["steps"][-2:]
    assert (kept["realms"], kept["score"]["blue"]) == (ring, 1)
    assert (opened["realms"], opened["score"]["blue"]) == ([], 0)
    assert kept["marks"] == [{"point": "aa", "label": "A ]"}, marks[1]]


def test_a_study_holds_no_more_set_up_than_a_record_may(client, tree, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_VALUES", 3)
    tree["steps"].append(set_up(0, blue="aabbcc"))
    assert call(client, "export", tree=tree).status_code == 200
    tree["steps"][0]["marks"] = [{"point": "aa", "shape": "cross"}]
    assert "at most 3" in call(client, "export", tree=tree).text


def test_a_record_s_stop_keeps_its_own_dots_in_a_study(client_of, member, match):
    tree = tree_json(tree_of(match(NO_TERRITORY).play("cc").game))
    tree["steps"] += [
        move(1, "red", "gg"),
        {"parent": 1, "kind": "stop", "colour": "blue", "dots": "cb"},
    ]
    link = call(client_of(member), "save", tree=tree).json()["url"]
    data = client_of(member).get(link, {"move": 1, "line": "Bstop"}).context["board_data"]
    assert (data["tree"]["steps"][data["shown"]]["dots"], data["linked_steps"]) == ("cb", [])


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ({"set_up": "aa.aa"}, "already has a dot"),
        ({"set_up": "a.zz"}, "refusal"),
        ({"set_up": "aa"}, "valid value"),
        ({"set_up_marks": "TRzz"}, "cannot be drawn"),
    ],
)
def test_a_board_with_a_bad_set_up_is_refused(client, query, why):
    page = client.get("/studies/new/", {"size": 9, **query})
    assert (page.status_code, why in page.text) == (400, True)


def test_a_link_holds_set_ups_and_marks(client):
    query = {"size": 9, "line": "Baa,Sbb.cc.aa.W,Waa", "marks": "TRbb,LBcca%2Cb"}
    data = client.get("/studies/new/", query).context["board_data"]
    assert [step["kind"] for step in data["linked_steps"]] == ["move", "set-up", "move"]
    assert data["shown_marks"] == [
        {"point": "bb", "shape": "triangle"},
        {"point": "cc", "label": "a,b"},
    ]


@pytest.mark.parametrize(
    "query",
    [
        *(
            {"line": line}
            for line in ("Saa", "Saa...", "Sa...B", "SZZ...B", "Saa.aa..B", "Sżż...B")
        ),
        *({"marks": marks} for marks in ("TR", "TRZZ", "XXaa", "TRaab", "LBaa")),
    ],
)
def test_a_bad_set_up_or_mark_in_a_link_is_named(client, query):
    assert "The link contains a" in client.get("/studies/new/", query).text
    assert client.get("/studies/new.svg", query).status_code == 400


def test_leads_count_pools_and_komi(client, tree, monkeypatch):
    tree["facts"]["KM"] = "0.5"
    tree["steps"].append(move(6, "blue", "cd"))
    assert call(client, "leads", tree=tree).json()["leads"] == [-0.5] * 7 + [0.5]
    assert call(client, "judge", tree=tree).json()["lead"] == 0.5
    monkeypatch.setattr(replaying, "INLINE_TIMEOUT_SECONDS", -1)
    assert call(client, "leads", tree=tree, start=6).json()["leads"] == [-0.5, 0.5]


@needs_records
@pytest.mark.parametrize("number", [312084, 77976, 159331, 163926, 175599, 201753])
def test_a_counted_game_s_leads_end_at_its_result(client, number):
    tree = record_at(Path(FOLDER) / f"zagram-{number}.sgf").tree
    leads = call(client, "leads", tree=tree_json(tree)).json()["leads"]
    assert (len(leads), leads[-1]) == (len(tree.main_line()), recorded_lead(tree.facts["RE"]))


def test_a_title_with_nothing_visible_is_replaced(client_of, member, tree):
    call(client_of(member), "save", tree=tree, title="\u3164")
    assert Study.objects.get().title == "Study"
