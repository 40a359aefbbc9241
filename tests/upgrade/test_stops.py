"""The first release stored a STOP's dots as moves. The migration finds the STOP again."""

import json
from unittest.mock import patch

import pytest

from games.migrations.frozen.stops import with_stops
from kropki.sgf.fingerprints import extends
from kropki.sgf.record import read
from kropki.sgf.variations import TreeReader
from kropki.tree_json import tree_json
from tests.sgf.test_stops import MARKED, OVERTIME, RING
from tests.support.records import each_record

HEAD = "(;GM[40]SZ[9]RU[russian]"


def as_first_stored(source):
    with patch.object(TreeReader, "_could_stop", return_value=False):
        return next(read(source)).tree


def stored_json(tree):
    return json.loads(json.dumps(tree_json(tree)))


def migrated_steps(source):
    return with_stops(stored_json(as_first_stored(source)))["steps"]


@pytest.mark.parametrize(
    "nodes",
    [
        pytest.param(f"{MARKED}{RING}", id="by the rule"),
        pytest.param(
            f"TM[60]OT[5]{MARKED}{RING};B[gg]BL[230];B[hh]BL[229]", id="then on the clock"
        ),
        pytest.param(f"{MARKED};B[ed];B[fd];B[ge];B[ff];B[ef];B[de];B[gg]", id="a wider ring"),
        pytest.param(f"{MARKED}{RING};W[gg]", id="the stopper moves again"),
        pytest.param(";B[aa];W[ii]C[a\nW pressed STOP\nb];B[cc]", id="no dots, and comments"),
        pytest.param(f";B[aa];W[ee](;C[W pressed STOP]{RING})(;B[cc])", id="opening a variation"),
    ],
)
def test_a_marked_stop_becomes_the_step_that_the_reader_makes(nodes):
    source = f"{HEAD}{nodes})"
    assert migrated_steps(source) == stored_json(next(read(source)).tree)["steps"]


@each_record("playdots")
def test_a_real_grounding_is_found_again(path, expected):
    source = path.read_bytes()
    tree = next(read(source)).tree
    found, written = migrated_steps(source)[-1]["dots"], stored_json(tree)["steps"][-1]["dots"]
    # A player's own last dot cannot be told from the server's if it is on one of their rings.
    assert written in (found, found[2:])
    assert extends(tree, as_first_stored(source))


@pytest.mark.parametrize(
    ("nodes", "dots"),
    [
        pytest.param(f"{OVERTIME}RE[B+1];W[ee];B[aa]{RING}", "edfeefde", id="a grounding"),
        pytest.param(f"RE[B+1];W[ee];B[aa]{RING}", None, id="from another site"),
        pytest.param(f"{OVERTIME}RE[B+R];W[ee];B[aa]{RING}", None, id="resigned"),
        pytest.param(f"{OVERTIME}RE[B+1];W[gg];W[ee];B[aa]{RING}", None, id="a dot is still loose"),
        pytest.param(f"{OVERTIME}RE[B+1];W[ee];B[aa]{RING}BL[5]", None, id="on the player's clock"),
    ],
)
def test_an_unmarked_stop_is_found_only_if_the_game_ends_as_a_grounding_does(nodes, dots):
    assert migrated_steps(f"{HEAD}{nodes})")[-1].get("dots") == dots
