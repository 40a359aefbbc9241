"""What docs/operators/install.md sets up."""

import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import Person, play
from tests.support.https import check_https_site, check_stopped_site
from tests.support.machine import UNITS, Machine, program
from tests.support.server import ROOT


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_the_page_installs_every_file_that_is_tested_here():
    page = (ROOT / "docs/operators/install.md").read_text()
    lines = re.findall(r"^install (?:-m \d+ )?(.*) /\S+$", page, re.MULTILINE)
    assert sorted(" ".join(lines).split()) == sorted([*UNITS, "kropki.env", "Caddyfile", "kropki"])


def test_systemd_finds_no_fault_in_the_units_and_rates_them_as_confined(machine):
    def analyze(*arguments):
        command = [program("systemd-analyze", "systemd"), *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    paths = [machine.root / "etc" / unit for unit in UNITS]
    verdict = analyze("verify", *paths)
    # A misspelt setting is only a warning, and the machine's own units may have some.
    complaints = [line for line in verdict.stderr.splitlines() if "kropki" in line]
    assert (verdict.returncode, complaints) == (0, [])
    exposure = analyze("security", "--offline=true", "--threshold=20", *paths[:2])
    assert exposure.returncode == 0, exposure.stdout + exposure.stderr

    # All else is read-only to the units.
    writable = [
        {
            machine.root / "var/lib" / name
            for name in machine.setting(unit, "StateDirectory").split()
        }
        for unit in UNITS[:2]
    ]
    [data_dir] = re.findall(r"KROPKI_DATA_DIR=(\S+)", " ".join(machine.command(UNITS[0])))
    backups = machine.setting(UNITS[1], "ExecStart").split()[-1]
    assert [set(map(str, each)) for each in writable] == [{data_dir}, {data_dir, backups}]


@pytest.mark.slow
def test_a_site_behind_caddy_is_played_on_backed_up_lost_and_restored(machine):
    with machine.caddy() as public, ThreadPoolExecutor(2) as threads:
        with machine.service():
            blue, red, game_id = check_https_site(public)
            assert machine.run(unit="kropki-backup.service").returncode == 0
            [backup] = machine.root.glob("var/lib/kropki-backups/kropki-*")
            blue.sit_at(game_id).move("cc")
            assert "Stop it first" in machine.run("restore", backup).stderr

        shutil.rmtree(machine.root / "var/lib/kropki")
        restore = machine.run("restore", backup)
        assert (restore.returncode, restore.stderr) == (0, "")

        # Both arrive while the server is down, and wait for it.
        page = threads.submit(red.http.get, "/")
        socket = threads.submit(blue.connect, f"/ws/games/{game_id}/", open_timeout=60)
        with machine.service():
            assert red.nick in page.result().text
            assert socket.result().next("table")["you"] == "blue"
            play(blue.sit_at(game_id), red.sit_at(game_id), ["cc", "dd"])


def test_caddy_answers_for_a_stopped_server_and_logs_no_request(machine):
    file = machine.root / "etc/Caddyfile"
    file.write_text(re.sub(r"lb_try_duration \w+", "lb_try_duration 10ms", file.read_text()))
    with machine.caddy() as public:
        link = "/accounts/password/reset/1/SECRET/"
        headers = {"Referer": public.url + link, "Cookie": "sessionid=SECRET"}
        assert Person(public).http.get(link, headers=headers).status_code == 502
        check_stopped_site(public)
    assert "SECRET" not in machine.caddy_log.read_text()
