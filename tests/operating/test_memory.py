"""No body raises a worker's peak memory by more than 100 MB. `pytest -s` prints the figures."""

import re
import sys
from pathlib import Path

import psutil
import pytest

from tests.support import large_bodies as large
from tests.support.api import Program
from tests.support.clients import Person
from tests.support.patience import be_patient
from tests.support.server import Server
from tests.support.studies import id_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")

MB = 1024 * 1024
MAX_RISE_MB = 100
# Threads' stacks count against the cap, and the children inherit it.
HEADROOM_MB = 600
JSON, FORM = "application/json", "application/x-www-form-urlencoded"

CASES = {
    "a judged line of errors": ("/studies/judge/", 400, lambda: large.study(marks=[1] * 2_700_000)),
    "a judged line of marks": ("/studies/judge/", 200, lambda: large.marked_study(14)),
    "a study of 200,000 marks": ("/studies/save/", 200, lambda: large.marked_study(80)),
    "a study of errors": ("/studies/save/", 400, lambda: large.study(marks=[[]] * 2_000_000)),
    "a record of 200,000 marks": ("/games/import/", 302, lambda: {"file": large.marked_record(80)}),
    "an avatar": ("/accounts/profile/", 302, lambda: {"avatar": large.largest_picture()}),
    "lists for a record": ("/api/imports", 400, lambda: large.compact([[]] * 2_000_000)),
}
MORE_CASES = {
    "escapes for a study": ("/studies/export/", 400, lambda: "a=" + "%3C" * 2_000_000),
    "escapes for a record": ("/api/imports", 400, lambda: "a=" + "%3C" * 2_000_000),
    "an escaped paste": ("/games/import/", 400, lambda: "text=" + "%3C" * 65_000 + "x" * 4_900_000),
    "a paste of escapes": ("/games/import/", 400, lambda: "text=" + "%3C" * 2_000_000),
    "a wide paste": ("/games/import/", 400, lambda: "text=😀" + "x" * 5_000_000),
    "a judged line of objects": ("/studies/judge/", 400, lambda: large.study(pools=[{}] * 140_000)),
    "an export of 200,000 marks": ("/studies/export/", 200, lambda: large.marked_study(80)),
    "a study of comments": (
        "/studies/save/",
        200,
        lambda: large.study(62, comment="😀" + "x" * 99_999),
    ),
    "an export of comments": (
        "/studies/export/",
        200,
        lambda: large.study(62, comment="😀" + "x" * 99_999),
    ),
    "a study of 20,000 steps": (
        "/studies/save/",
        200,
        lambda: large.study(20_000, comment="x" * 280),
    ),
    "a study of unknown fields": (
        "/studies/save/",
        400,
        lambda: large.compact({str(number): 1 for number in range(500_000)}),
    ),
    "1,000 records": ("/games/import/", 200, lambda: {"file": large.many_records(1000)}),
    "a file that is no record": ("/games/import/", 400, lambda: {"file": b"<" * 5 * MB}),
    "a record as JSON": (
        "/api/imports",
        200,
        lambda: large.compact({"text": large.marked_record(80).decode()}),
    ),
}


def study_cases(person):
    """The copy is of the study that the import has filled."""
    person.post("/studies/", size="52x52")
    person.post("/studies/", size="52x52")
    edited, filled = (
        f"/studies/{each['id']}/" for each in Program.of(person).read("/me/studies")["studies"]
    )
    user_id = person.server.backstage(id_of, person.nick)
    return {
        "a batch of edits": (
            f"{edited}edits/",
            200,
            lambda: large.edits(user_id, edited.split("/")[2]),
        ),
        "a chapter of 200,000 marks": (
            f"{filled}chapters/import/",
            302,
            lambda: {"file": large.marked_record(80, repeats=6)},
        ),
        "a copy of a full study": (f"{filled}copy/", 302, dict),
    }


def status_mb(process, name):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{name}:\s*(\d+)", status)[1]) / 1024


def send(person, program, path, body):
    if isinstance(body, dict):
        return person.post(path, {name: ("upload", data) for name, data in body.items()})
    kind = FORM if isinstance(body, str) else JSON
    headers = {"Content-Type": kind, "X-CSRFToken": person.http.cookies["csrftoken"]}
    headers |= program.headers if path.startswith("/api/") else {}
    return person.http.post(path, content=body, headers=headers)


def measure(server, cases, person=None):
    """Each rise counts from the same start, so memory that one body leaves behind counts too."""
    person = person or Person.member(server)
    program = Program.of(person)
    program.read("/me")
    cap = int(status_mb(server.process, "VmData") + HEADROOM_MB) * MB
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (cap, cap))
    before = status_mb(server.process, "VmRSS")
    for name, (path, status, make) in cases.items():
        Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")
        response = send(person, program, path, make())
        rise = status_mb(server.process, "VmHWM") - before
        children = psutil.Process(server.process.pid).children()
        child = max([0, *(status_mb(each, "VmHWM") for each in children)])
        seconds = response.elapsed.total_seconds()
        print(f"{name}: {rise:.0f} MB more in {seconds:.1f} s; largest child {child:.0f} MB")  # noqa: T201
        assert response.status_code == status, (name, response.text[:300])
        assert '"refused"' not in response.text or status != 200, (name, response.text[:300])
        assert rise <= MAX_RISE_MB, name


def test_the_largest_bodies_take_little_memory(tmp_path):
    with Server(tmp_path, prepare=be_patient) as server:
        measure(server, CASES)
        # A body that states no length is held to the same bound.
        chunks = iter([b" " * MB, b"{}"])
        answer = Program.new(server).http.post("/computer", content=chunks)
        assert answer.json()["reason"] == "too-large"


@pytest.mark.slow
def test_the_largest_changes_of_a_study_take_little_memory(tmp_path):
    with Server(tmp_path, prepare=be_patient) as server:
        person = Person.member(server)
        measure(server, study_cases(person), person)


@pytest.mark.slow
@pytest.mark.parametrize("name", MORE_CASES)
def test_each_of_more_takes_little_memory_in_a_fresh_worker(tmp_path, name):
    with Server(tmp_path, prepare=be_patient) as server:
        measure(server, {name: MORE_CASES[name]})
