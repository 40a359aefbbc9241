"""scripts/environment.sh with real venvs and pip, in a project whose one package is a sample."""

import os
import shutil
import signal
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support.server import ROOT
from tests.support.waiting import TIMEOUT_SECONDS, eventually

TOOLS = ("dirname", "cat", "cmp", "cp", "mv", "rm")


class Project:
    def __init__(self, root):
        self.root, self.venv = root, root / ".venv"
        for folder in ("scripts", "bin", "wheels"):
            (root / folder).mkdir()
        for name in ("environment.sh", "requirements.py"):
            shutil.copy(ROOT / "scripts" / name, root / "scripts")
        (root / "scripts/prepare").write_text(
            'set -eu; . "$(dirname "$0")/environment.sh"; prepare_venv requirements.txt'
        )
        (root / "requirements.txt").write_text("sample\n")
        for tool in TOOLS:
            (root / "bin" / tool).symlink_to(shutil.which(tool))
        for version in ("1", "2"):
            self._make_wheel(version)

    def _make_wheel(self, version):
        with ZipFile(self.root / f"wheels/sample-{version}-py3-none-any.whl", "w") as wheel:
            facts = f"sample-{version}.dist-info"
            metadata = f"Metadata-Version: 2.1\nName: sample\nVersion: {version}\n"
            wheel.writestr(f"{facts}/METADATA", metadata)
            wheel.writestr(f"{facts}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{facts}/RECORD", f"{facts}/METADATA,,\n{facts}/WHEEL,,\n")

    def add_python(self, name, minor):
        """This Python, which claims to be 3.`minor` when it is asked."""
        claim = f"import sys; sys.version_info = (3, {minor}, 0)"
        (self.root / "bin" / name).write_text(f"""#!/bin/sh
case $1 in
--version) echo Python 3.{minor}.0 ;;
-c) exec "{sys.executable}" -c "{claim}$2" "$3" ;;
*) exec "{sys.executable}" "$@" ;;
esac""")
        (self.root / "bin" / name).chmod(0o755)

    def launch(self, pin):
        (self.root / "constraints.txt").write_text(f"sample=={pin}\n")
        pip = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.root / "wheels")}
        environment = {"PATH": str(self.root / "bin"), "PIP_CONFIG_FILE": os.devnull, **pip}
        return subprocess.Popen(
            ["/bin/sh", self.root / "scripts/prepare"],
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A test run in the background has inherited the order to ignore it.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def prepare(self, pin):
        script = self.launch(pin)
        said = script.communicate(timeout=5 * TIMEOUT_SECONDS)[1]
        return script.returncode, said

    def installed(self):
        return [each.stem for each in self.venv.glob("lib/*/site-packages/sample-*")]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("minor", [10, 16])
def test_an_unsupported_python_is_told_which_to_use(project, minor):
    project.add_python("python3", minor)
    status, said = project.prepare("1")
    assert (status, project.venv.exists()) == (1, False)
    assert "needs Python 3.11, 3.12, 3.13 or 3.14" in said
    assert f"python3 is Python 3.{minor}.0" in said


@pytest.mark.parametrize(("other", "chosen"), [(12, "3.12"), (10, "3.15")])
def test_a_python_with_the_computer_is_preferred_and_ctrl_c_leaves_no_venv(project, other, chosen):
    project.add_python("python3", 15)
    project.add_python("python", other)
    script = project.launch("1")
    eventually(project.venv.exists)
    os.killpg(script.pid, signal.SIGINT)
    said = script.communicate(timeout=TIMEOUT_SECONDS)[1]
    assert f"Making .venv with Python {chosen}" in said
    assert (script.returncode != 0, project.venv.exists()) == (True, False)


def test_a_failed_first_install_leaves_no_venv(project):
    project.add_python("python3", 12)
    status, said = project.prepare("3")
    assert (status, "Could not install" in said, project.venv.exists()) == (1, True, False)


def test_the_venv_follows_the_pins_and_outlives_a_failed_update(project):
    project.add_python("python3", 12)
    assert (project.prepare("1")[0], project.installed()) == (0, ["sample-1"])
    assert project.prepare("1") == (0, "")
    assert (project.prepare("3")[0], project.installed()) == (1, ["sample-1"])
    assert (project.prepare("2")[0], project.installed()) == (0, ["sample-2"])
