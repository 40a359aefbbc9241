import json
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.support.records import CASES, FOLDER, expected_in, needs_records
from tests.support.server import ROOT


def referee(*arguments):
    command = [sys.executable, ROOT / "manage.py", "referee", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("folder", [CASES, pytest.param(FOLDER, marks=needs_records)])
def test_the_referee_agrees_with_what_is_expected(folder):
    expected = {str(Path(folder, name)): facts for name, facts in expected_in(folder).items()}
    run = referee("--json", *expected)
    verdicts = {verdict["file"]: verdict for verdict in map(json.loads, run.stdout.splitlines())}
    assert {
        file: {name: verdicts[file].get(name) for name in facts} for file, facts in expected.items()
    } == expected
    assert run.returncode == any("illegal_move" in facts for facts in expected.values())


def test_a_readable_verdict_follows_a_missing_file_and_needs_no_database(tmp_path, monkeypatch):
    monkeypatch.setenv("KROPKI_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
    run = referee(tmp_path / "missing.sgf", CASES / "N2-floating-realm-lost.sgf")
    assert run.returncode == 1
    assert "missing.sgf: refused. The file cannot be read: No such file" in run.stdout
    assert "Captured: Blue 1, Red 0." in run.stdout
    assert "If Blue pressed STOP: Red by 4." in run.stdout
    assert not list(tmp_path.glob("*.sqlite3"))


def test_polish_names_are_printed_in_an_ascii_locale(tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "game.sgf").write_bytes("(;GM[40]SZ[9]PB[Żaneta]PW[Michał];B[aa])".encode())
    assert "Żaneta against Michał" in referee(tmp_path / "game.sgf").stdout


def test_the_readable_verdict_names_the_komi(tmp_path):
    (tmp_path / "game.sgf").write_text("(;GM[40]SZ[9]RU[russian]KM[0.5];B[aa])")
    said = StringIO()
    call_command("referee", tmp_path / "game.sgf", stdout=said)
    assert (
        "Komi: 0.5, added to Red's score.\n  If the game ended here: Red by 0.5." in said.getvalue()
    )


def test_the_encoding_can_be_named(tmp_path):
    (tmp_path / "game.sgf").write_bytes("(;GM[40]SZ[9]RU[russian]PB[Ян])".encode("koi8-r"))
    said = StringIO()
    call_command("referee", tmp_path / "game.sgf", "--json", "--encoding", "KOI8-R", stdout=said)
    verdict = json.loads(said.getvalue())
    assert (verdict["players"]["blue"], verdict["assumed"]) == ("Ян", [])


@pytest.mark.parametrize("command", [["referee", "a.sgf"], ["import_sgf", "a.sgf"], ["computer"]])
def test_a_command_refuses_an_unknown_encoding(command):
    with pytest.raises(CommandError, match="--encoding: There is no encoding called klingon"):
        call_command(*command, "--encoding", "klingon")
