"""The check for old browsers, which scripts/lint runs, refuses a sample of each kind."""

import re
import subprocess

import pytest

from tests.support.server import ROOT

TOOLS = ROOT / "node_modules/.bin"
TOO_NEW = {
    "static/css/sample.css": """
        a { --ink: light-dark(red, blue) }
        a { color: color-mix(in srgb, red, blue) }
        a { b { color: red } }
        a:popover-open { color: red }
        a { text-wrap: balance }
        a { overflow: clip }
        a { width: 3cqw }
        @container (min-width: 1px) { a { color: red } }
        @media (width < 3rem) { a { color: red } }""",
    "static/js/sample.js": """
        /(?<=a)b/.test(text);
        class Sample { static {} }
        list.toSorted();
        Object.groupBy(list, key);
        form.requestSubmit();
        AbortSignal.timeout(1);
        requestIdleCallback(work);
        list.addEventListener("scrollend", work);
        html("div", { inert: true });""",
    "templates/sample.html": """
        <nav popover></nav>
        <search></search>
        <details {% if grouped %} name="group" {% endif %}></details>""",
}


@pytest.mark.slow
@pytest.mark.skipif(not TOOLS.exists(), reason="needs the linters: install Node.js, then npm ci")
@pytest.mark.parametrize("name", TOO_NEW)
def test_every_line_that_is_too_new_is_refused(name):
    tool = TOOLS / ("stylelint" if name.endswith(".css") else "eslint")
    command = [tool, "--no-color", "--stdin", "--stdin-filename", name]
    run = subprocess.run(command, input=TOO_NEW[name], cwd=ROOT, capture_output=True, text=True)
    refused = {int(line) for line in re.findall(r"\n +(\d+):\d+ ", run.stdout + run.stderr)}
    assert run.returncode != 0
    assert refused == set(range(2, TOO_NEW[name].count("\n") + 2))
