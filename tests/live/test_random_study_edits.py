"""Three editors' real scripts, on a bad network, end with the stored tree.

`STUDY_SEEDS=20` tries more for each variant. tests/js/random-editing has the editors.
"""

import json
import os
import subprocess

import pytest

from accounts.models import User
from kropki.tree_json import tree_json
from studies import members, nodes, services
from studies.drafts import Draft
from studies.models import Chapter, Role
from studies.rows import tree_json_of
from tests.support import users
from tests.support.machine import program
from tests.support.patience import be_patient
from tests.support.server import ROOT, Server
from tests.support.studies import content_of
from tests.support.waiting import TIMEOUT_SECONDS

SEEDS = range(int(os.environ.get("STUDY_SEEDS", "1")))
RULES = {
    "territory": "RU[MustSurr=0,MinArea=0,Stop=0]",
    "no-territory": "RU[MustSurr=1,MinArea=1,Stop=1]",
}
# Each side is one dot short of two captures.
SET_UP = "AB[ba][ab][cb][eb][ea][be][ed][de][fe]AW[bb][db][fb][ec][bd][ae][ce][ee]"
# A run goes on until it has had each of these.
EDITS = ["move", "setUp", "remove", "promote", "correct", "comment", "mark", "undo", "redo"]
FAULTS = ["lost request", "lost answer", "dropped socket", "reload with unsent edits", "resend"]
WANTED = [*EDITS, "capture", *FAULTS, "refusal", "lost work", "restore"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {f"KROPKI_RATE_STUDY_{name}": "100000 per minute" for name in ("EDITS", "MOVES")}
    with Server(tmp_path_factory.mktemp("server"), prepare=be_patient, **limits) as server:
        yield server


def create_study(variant, nicks):
    owner, *editors = (User.objects.get(nick=nick) for nick in nicks)
    study = services.create(owner, "Lesson", content_of(root=f"SZ[6]{RULES[variant]}{SET_UP}"))
    for editor in editors:
        members.set_role(study, owner, editor, Role.EDITOR)
    return study.get_absolute_url()


def edit_at_random(**plan):
    if not (ROOT / "node_modules" / "happy-dom").exists():
        pytest.skip("needs happy-dom: npm ci")
    flags = ["--experimental-vm-modules", "--experimental-websocket", "--no-warnings"]
    script = ROOT / "tests/js/random-editing/run.js"
    command = [program("node", "nodejs"), *flags, script, json.dumps(plan)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=5 * TIMEOUT_SECONDS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def stored_and_replayed(study_id):
    chapter = Chapter.objects.get(study=study_id)
    rows = nodes.all_of(chapter)
    assert len(rows) == chapter.nodes.count() == chapter.node_count
    stored = tree_json_of(chapter.heading, rows)
    replayed = tree_json(Draft.model_validate_json(json.dumps(stored)).replayed()[0])
    listed = [[row.key, row.parent, row.step_json(-1), "is_right" in row.notes] for row in rows]
    return json.loads(json.dumps([listed, stored, replayed]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "variant", ["territory", pytest.param("no-territory", marks=pytest.mark.slow)]
)
def test_every_editor_ends_with_the_stored_tree(server, variant, seed, record_property):
    people = [users.new_member(server) for _ in range(3)]
    link = server.backstage(create_study, variant, [each.nick for each in people])
    cookies = ["; ".join(map("=".join, each.http.cookies.items())) for each in people]
    wanted = [*WANTED, "stop"] if variant == "no-territory" else WANTED
    number = len(RULES) * seed + list(RULES).index(variant)

    run = edit_at_random(seed=number, url=server.url + link, cookies=cookies, wanted=wanted)

    record_property("counts", json.dumps(run["counts"]))
    rows, stored, replayed = server.backstage(stored_and_replayed, link.split("/")[2])
    assert stored["variant"] == variant
    assert run["trees"] == [rows] * len(people)
    assert stored == replayed
    assert [name for name in wanted if name not in run["counts"]] == []
