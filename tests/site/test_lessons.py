"""Every point of every lesson, with every realm that the page lets a learner choose."""

import json
from itertools import product

import pytest

from kropki import Point
from kropki.notation import write_point
from learning.examples import lesson_json
from learning.lessons import LESSONS

TREES = {lesson.key: lesson_json(lesson) for lesson in LESSONS}
POINTS = [write_point(Point(x, y)) for y in range(6) for x in range(7)]
NO_REALM, PICKED, DRAWN = "no realm", "picked", "drawn"

# Read off the diagrams: the dots that do each task, and how the realm may be chosen.
RIGHT = {
    "dots": {(point, NO_REALM) for point in POINTS if point not in ("cc", "dc", "cd", "dd")},
    "capture": {("dd", NO_REALM)},
    "more": {("dc", NO_REALM)},
    "edge": {("da", NO_REALM)},
    "recapture": {("ed", NO_REALM)},
    "pools": {("dd", NO_REALM), ("dc", NO_REALM)},
    "pointing": set(product(("dd", "dc"), (PICKED, DRAWN))),
    "drawing": {("ed", DRAWN)},
    "count": {("ec", NO_REALM), ("dc", NO_REALM)},
}


@pytest.fixture(autouse=True)
def _no_rate_limit(monkeypatch):
    monkeypatch.setattr("accounts.rate_limits.hit", lambda *_: None)


def post(client, path, **body):
    return client.post(path, json.dumps(body), "application/json")


def text_of(step):
    letter = "B" if step["colour"] == "blue" else "W"
    rings = [realm["ring"] for realm in step["realms"] if realm["owner"] == step["colour"]]
    return letter + ".".join([step["dot"], *rings])


def rings_through(dot, own):
    """Every closed chain that a learner could draw through a new dot."""
    paths = [[dot]]
    while paths:
        path = paths.pop()
        for point in own | {dot}:
            if max(abs(ord(a) - ord(b)) for a, b in zip(point, path[-1], strict=True)) != 1:
                continue
            if point not in path:
                paths.append([*path, point])
            elif point == dot and len(path) >= 4 and path[1] < path[-1]:
                yield "".join([*path, dot])


def legal_turns(client, key):
    """Each as its dot, the way that its realm was chosen, and its text."""
    tree = TREES[key]["tree"]
    tree = tree | {"steps": tree["steps"][: TREES[key]["start"] + 1]}
    blue, red = (
        {dots[at : at + 2] for at in range(0, len(dots), 2)} for dots in tree["set_up"].values()
    )
    for dot in (point for point in POINTS if point not in blue | red):
        choices = [(NO_REALM, {"move": dot})]
        if tree["variant"] == "territory":
            choices += [(PICKED, {"move": dot, "enclose": [target]}) for target in red]
            choices += [(DRAWN, {"move": f"{dot}.{ring}"}) for ring in rings_through(dot, blue)]
        for way, choice in choices:
            if step := post(client, "/studies/judge/", tree=tree, choice=choice).json().get("step"):
                yield dot, way, text_of(step)


def verdict(client, key, *line, **more):
    return post(client, "/learn/", lesson=key, line=line, **more).json()


def test_every_lesson_is_covered():
    assert [*RIGHT, "stop"] == [*TREES]


@pytest.mark.parametrize("key", RIGHT)
def test_exactly_the_turns_that_do_the_task_solve_a_lesson(client, key):
    tried = set()
    for dot, way, text in legal_turns(client, key):
        found = verdict(client, key, text, has_drawn_ring=way == DRAWN)["progress"]
        assert found == ("solved" if (dot, way) in RIGHT[key] else "failed"), text
        tried.add((dot, way))
    assert tried >= RIGHT[key]


@pytest.mark.parametrize("dot", ["dd", "dc"])
def test_red_steps_into_whichever_pool_was_made(client, dot):
    assert verdict(client, "pools", f"B{dot}")["reply"]["score"] == {"blue": 1, "red": 0}


def test_stop_is_right_exactly_when_the_realm_has_reached_the_edge(client):
    def stopping_after(*dots):
        line = []
        for dot in dots:
            answer = verdict(client, "stop", *line, f"B{dot}")
            assert answer["progress"] == "trying"
            line += [f"B{dot}", text_of(answer["reply"])]
        return verdict(client, "stop", *line, "Bstop")["progress"]

    dots = [dot for dot, _, _ in legal_turns(client, "stop")]
    assert [dot for dot in dots if stopping_after(dot) == "solved"] == ["ca", "da", "ea"]
    assert stopping_after() == "failed"
    assert stopping_after("bc", "ac") == "solved"
    assert stopping_after("da", "be") == "failed"


@pytest.mark.parametrize("lesson", LESSONS, ids=TREES)
def test_the_solution_that_is_shown_solves_its_lesson(client, lesson):
    line = lesson.solution[:-1] if lesson.solution[-1][0] == "W" else lesson.solution
    assert verdict(client, lesson.key, *line, has_drawn_ring=True)["progress"] == "solved"


@pytest.mark.parametrize(
    ("key", "line"),
    [
        ("x", ["Baa"]),
        ("dots", []),
        ("dots", [""]),
        ("dots", ["-"]),
        ("dots", ["Waa"]),
        ("dots", ["Bcc"]),
    ],
)
def test_an_answer_that_is_no_turn_of_the_lesson_is_refused(client, key, line):
    response = post(client, "/learn/", lesson=key, line=line)
    assert response.status_code == 400
    assert response.json()["message"]
