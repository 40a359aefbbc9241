"""Arrows in records, stored trees and links."""

import pytest

from kropki import Point
from kropki.marks import MAX_ARROWS, Mark, Shape
from kropki.notation import write_point
from kropki.position_links import BadPositionLink, read_marks
from kropki.sgf.digest import digest_of
from kropki.sgf.writer import write
from kropki.tree_json import packed, tree_json, unpacked
from tests.sgf.test_set_ups import only

GRID = only("").final.board.grid
ARROW = Mark(Point(2, 3), to=Point(4, 5))
MANY_ENDS = [
    (tail, write_point(head)) for tail in ("aa", "ba") for head in GRID.points(GRID.all)[9:]
]


def test_each_arrow_is_kept_once_beside_the_other_marks_of_its_points():
    tree = only(";B[aa]AR[ef:cd][cd:ef][ cd : ef ][]TR[cd]LB[cd:A]").tree
    assert tree_json(tree)["steps"][1]["marks"] == [
        {"point": "cd", "shape": "triangle"},
        {"point": "cd", "label": "A"},
        {"point": "cd", "to": "ef"},
        {"point": "ef", "to": "cd"},
    ]
    assert write(tree).endswith(";B[aa]TR[cd]LB[cd:A]AR[cd:ef][ef:cd])")
    assert unpacked(packed(tree)) == tree


@pytest.mark.parametrize("value", ["cd", "cd:", "cd:cd", "cd:zz", "zz:cd", "cd:ef:gg", "?"])
def test_a_bad_arrow_is_reported_and_does_not_refuse_the_game(value):
    record = only(f";B[aa]AR[{value}][cd:ef]")
    assert record.tree.steps[1].marks == (ARROW,)
    assert "were left out" in str(*record.assumed)


def test_arrows_past_the_limit_are_reported():
    record = only(";B[aa]AR" + "".join(f"[{tail}:{head}]" for tail, head in MANY_ENDS))
    assert len(record.tree.steps[1].marks) == MAX_ARROWS
    assert str(*record.assumed) == "Only the first 100 arrows of a position were kept."


@pytest.mark.parametrize(
    "nodes",
    [
        pytest.param(";B[aa]{};W[bb]", id="on a move"),
        pytest.param("AB[dd]{};AW[ee];B[aa]", id="making a diagram of the opening"),
        pytest.param(";B[aa](;W[bb])(;{};W[cc])", id="alone in a variation"),
    ],
)
def test_a_record_knows_the_fingerprint_that_it_had_while_arrows_were_passed_over(nodes):
    record = only(nodes.format("AR[cd:ef]"))
    digest, earlier = digest_of(record), digest_of(only(nodes.format("")))
    assert digest.fingerprint != digest.fingerprint_without_arrows == earlier.fingerprint
    assert earlier.fingerprint_without_arrows is None
    assert any("AR" in node.properties for node in record.root.walk())


def test_a_link_carries_arrows():
    assert read_marks(GRID, "ARcdef,TRcd,ARcdef") == (Mark(Point(2, 3), Shape.TRIANGLE), ARROW)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("ARcd", "two letters"),
        ("ARcdefg", "two letters"),
        ("ARcdcd", "two different points"),
        ("ARcdzz", "not on the board"),
        pytest.param(",".join(f"AR{a}{b}" for a, b in MANY_ENDS), "at most 100", id="too many"),
    ],
)
def test_a_link_with_a_bad_arrow_is_refused(text, why):
    with pytest.raises(BadPositionLink, match=why):
        read_marks(GRID, text)
