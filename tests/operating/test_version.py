import os
import subprocess
import sys

import pytest

from kropki_site import __version__
from tests.support.server import ROOT


@pytest.mark.parametrize("arguments", [["--version"], ["version"], ["serve", "--version"]])
def test_the_version_is_kropkis_and_needs_no_settings(arguments, tmp_path):
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "kropki_site.settings",
        "KROPKI_DATA_DIR": str(tmp_path / "data"),
        "KROPKI_DEBUG": "unreadable",
    }
    command = [sys.executable, ROOT / "manage.py", *arguments]
    assert subprocess.check_output(command, env=environment, text=True) == f"kropki {__version__}\n"
    assert not (tmp_path / "data").exists()
