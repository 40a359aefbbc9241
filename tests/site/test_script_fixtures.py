"""The JavaScript's unit tests use a copy of the table's markup, which must not drift."""

import re

from tests.support.server import ROOT


def test_the_copy_of_the_table_has_only_ids_that_a_template_has():
    templates = "".join(path.read_text() for path in ROOT.glob("templates/**/*.html"))
    ids = re.findall(r' id="([\w-]+)"', (ROOT / "tests/js/support/table.html").read_text())
    assert ids
    # A seat's id is made from its colour.
    assert [name for name in ids if f'"{name}"' not in templates] == ["seat-blue", "seat-red"]
