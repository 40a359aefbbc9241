"""Arrows in imports and in the trees that a browser sends."""

import json

import pytest

from games.models import Game, Import
from kropki import Point
from kropki.marks import Mark
from kropki.tree_json import unpacked
from studies.drafts import Draft
from tests.site.test_import import upload

PLAIN = "(;GM[40]SZ[9]RU[russian];B[aa];W[bb])"
WITH_ARROW = PLAIN.replace("B[aa]", "B[aa]AR[cd:ef]")
ARROW = Mark(Point(2, 3), to=Point(4, 5))


@pytest.mark.parametrize(
    ("stored_file", "copies", "marks"),
    [
        pytest.param(WITH_ARROW.encode(), 1, (ARROW,), id="the same file"),
        pytest.param(None, 1, (ARROW,), id="no file was kept"),
        pytest.param(WITH_ARROW.encode("utf-16"), 1, (), id="the same game in another file"),
        pytest.param(PLAIN.encode(), 2, (), id="a file that never had arrows"),
    ],
)
def test_an_import_whose_arrows_were_passed_over_is_recognised(
    client_of, member, stored_file, copies, marks
):
    importer = client_of(member)
    upload(importer, PLAIN.encode())
    Import.objects.update(original=stored_file)
    stored = Import.objects.get()
    for _ in range(2):
        upload(importer, WITH_ARROW.encode())
    stored.refresh_from_db()
    assert (Game.objects.count(), unpacked(stored.tree).steps[1].marks) == (copies, marks)


def replayed_marks(*marks):
    steps = [{"parent": -1, "marks": list(marks)}]
    draft = {"variant": "territory", "width": 15, "height": 15, "steps": steps}
    return Draft.model_validate_json(json.dumps(draft)).replayed()[0].steps[0].marks


def test_a_draft_keeps_each_arrow_once():
    assert replayed_marks(*[{"point": "cd", "to": "ef"}] * 2) == (ARROW,)


@pytest.mark.parametrize(
    ("marks", "why"),
    [
        ([{"point": "cd", "to": "cd"}], "two different points"),
        ([{"point": "cd", "to": "zz"}], "not on the board"),
        ([{"point": "cd", "to": ""}], "two letters"),
        ([{"point": "cd", "to": "ef", "label": "A"}], "no shape and no label"),
        (
            [{"point": "aa", "to": x + y} for x in "bcdefghijkl" for y in "abcdefghij"],
            "at most 100",
        ),
    ],
)
def test_a_draft_with_a_bad_arrow_is_refused(marks, why):
    with pytest.raises(ValueError, match=why):
        replayed_marks(*marks)
