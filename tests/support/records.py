"""Real games, which are public data and are kept outside the repository."""

import json
import os
from pathlib import Path

import pytest

from kropki.sgf.record import read

FOLDER = os.environ.get("KROPKI_RECORDS")
CASES = Path(__file__).parent.parent / "cases"

NO_RECORDS = "KROPKI_RECORDS names no folder of records"
needs_records = pytest.mark.skipif(not FOLDER, reason=NO_RECORDS)


def expected_in(folder):
    return json.loads((Path(folder) / "expected.json").read_text()) if folder else {}


def each_record(prefix=""):
    """Runs a test for each record, giving it `path` and `expected`."""
    cases = [
        pytest.param(Path(FOLDER) / name, expected, id=name)
        for name, expected in expected_in(FOLDER).items()
        if name.startswith(prefix)
    ]
    unset = pytest.param(None, None, marks=needs_records)
    return pytest.mark.parametrize(("path", "expected"), cases if FOLDER else [unset])


def record_at(path):
    [record] = read(Path(path).read_bytes())
    return record
