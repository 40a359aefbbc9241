import json
import subprocess

import pytest
from rjsmin import jsmin

from tests.support.server import ROOT

_DIFFERING = """
  const { parse } = require("espree");
  const options = { ecmaVersion: "latest", sourceType: "module" };
  const withoutPlaces = (key, value) => (["start", "end"].includes(key) ? undefined : value);
  const treeOf = (source) => JSON.stringify(parse(source, options), withoutPlaces);
  for (const [name, source, served] of JSON.parse(require("fs").readFileSync(0))) {
    if (treeOf(source) !== treeOf(served)) console.log(name);
  }
"""


@pytest.mark.skipif(not (ROOT / "node_modules/espree").exists(), reason="needs npm ci")
def test_every_script_is_served_with_the_syntax_tree_of_its_source():
    """rjsmin misreads a template literal inside another."""
    sources = {str(path): path.read_text() for path in (ROOT / "static/js").rglob("*.js")}
    sources["nested"] = "`${`a  b`}`"
    scripts = json.dumps([(name, text, jsmin(text)) for name, text in sources.items()])
    run = subprocess.run(
        ["node", "-e", _DIFFERING], input=scripts, text=True, capture_output=True, cwd=ROOT
    )
    assert (run.stdout.split(), run.stderr) == (["nested"], "")
