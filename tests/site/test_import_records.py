"""What teachers' files, other programs' saves and our own exports give when they are imported."""

import json
import re
from datetime import UTC, datetime
from io import BytesIO, StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image, ImageChops

from games.models import Game
from tests.support.records import CASES

SAMPLES = Path(__file__).parent.parent / "sgf" / "samples"
HEAD = "(;GM[40]SZ[9]RU[russian]"
STOP_GAME = (
    f"{HEAD}RE[B+2];B[aa];W[ee];B[ab];W[hh]C[W pressed STOP]"
    ";B[ed];B[fe];B[ef];B[de.edfeefdeed];B[hg];B[ih];B[hi];B[gh.hgihhighhg];B[ai])"
)


def sample(name):
    return (SAMPLES / name).read_bytes()


@pytest.fixture
def imported(client_of, member):
    """Uploads a file of one game, and gives the game that is stored."""

    def upload(data):
        data = data.encode() if isinstance(data, str) else data
        file = SimpleUploadedFile("game", data)
        response = client_of(member).post("/games/import/", {"file": file})
        assert response.status_code == 302, re.findall('refusal">(.*)<', response.text)
        return Game.objects.get(pk=response.url.split("/")[-2])

    return upload


def output_of(*command):
    said = StringIO()
    try:
        call_command(*command, stdout=said, verbosity=0)
    except CommandError as error:
        said.write(f"{error}\n")
    return said.getvalue()


def verdicts(*paths):
    lines = output_of("referee", "--json", *map(str, paths)).splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


def steps_of(client, game):
    page = client.get(game.get_absolute_url()).text
    return json.loads(re.search(r'id="board-data"[^>]*>(.*?)</script>', page)[1])["tree"]["steps"]


@pytest.mark.parametrize(
    ("data", "written"),
    [
        (sample("set-up-in-a-side-line.sgf"), "(;AW[gg]PL[B]C[Suppose Red had a dot here];B[ed])"),
        (sample("set-up-in-each-branch.sgf"), "(;AB[cc][dd]AW[cd][dc]PL[B];B[ec])"),
        (f"{HEAD};B[dd];AE[dd]AW[aa:ab];W[dd])", ";AE[dd]AW[aa][ab]PL[W];W[dd])"),
    ],
    ids=["side line", "each branch", "erased"],
)
def test_set_up_dots_anywhere_survive_import_and_export(imported, client, data, written):
    game = imported(data)
    export = client.get(f"/games/{game.pk}.sgf").text
    assert written in export
    assert imported(export) == game


def test_the_referee_and_the_import_agree_on_every_file(tmp_path):
    (tmp_path / "illegal.sgf").write_text(f"{HEAD};B[aa](;W[bb])(;W[cc];B[cc]))")
    (tmp_path / "off.sgf").write_text(f"{HEAD};B[aa](;W[bb])(;AB[zz]))")
    paths = [*tmp_path.iterdir(), *SAMPLES.iterdir(), *CASES.glob("C*.sgf")]
    by_referee = {each["file"]: each["error"] for each in verdicts(*paths) if "error" in each}
    by_import = re.findall(
        "(.*), game 1: Refused. (.*)", output_of("import_sgf", "--publish", *paths)
    )
    assert by_referee == dict(by_import)
    assert verdicts(tmp_path / "illegal.sgf")[0]["illegal_move"] == 3


@pytest.mark.parametrize(
    ("data", "start", "date"),
    [
        (sample("date-with-full-stops.sgf"), (2010, 3, 9), "2010-03-09"),
        (sample("date-in-DTDT.sgf"), (2010, 8, 3), "2010-08-03"),
        (f"{HEAD}DT[19.04.2013])", (2013, 4, 19), "2013-04-19"),
        (f"{HEAD}DT[2019])", (2019, 1, 1), "2019"),
    ],
    ids=["full stops", "DTDT", "year last", "year"],
)
def test_an_import_is_dated_as_its_record_says(imported, data, start, date):
    game = imported(data)
    moments = {game.started_at, game.ended_at, *(seat.ended_at for seat in game.sides)}
    assert moments == {datetime(*start, tzinfo=UTC)}
    assert game.imported.recorded_date == date


def test_an_import_with_no_date_is_not_shown_as_played_today(imported, client):
    assert "date unknown" in client.get(imported(f"{HEAD})").get_absolute_url()).text.lower()


def test_komi_counts_in_the_margin_and_is_exported(imported, client):
    [verdict] = verdicts(SAMPLES / "komi.sgf")
    assert (verdict["margin"], verdict["margin_after_stop"]) == (-1, {"blue": -1, "red": -1})
    game = imported(sample("komi.sgf"))
    assert "KM[1]" in client.get(f"/games/{game.pk}.sgf").text
    assert (game.blue_final_score, game.red_final_score) == (0, 1)


def test_a_counted_import_shows_the_score_that_decided_it(imported, client):
    moves = ";B[ba];W[bb];B[ab];W[gb];B[cb];W[fc];B[bc.bacbbcabba];W[hc];B[gc];W[gd]"
    moves += ";B[gg];W[gf];B[ai];W[fg];B[bi];W[hg];B[ci];W[gh]TB[]TW[]"
    game = imported(f"(;GM[40]SZ[9]RE[W+1]{moves})")
    shown = client.get(f"/api/games/{game.pk}").json()
    assert shown["score"] == {"blue": 1, "red": 0}
    assert shown.get("final_score") == {"blue": 1, "red": 2}


def test_marks_and_the_annotator_are_kept_and_exported(imported, client):
    game = imported(sample("marks-and-annotator.sgf"))
    assert steps_of(client, game)[2].get("marks") == [
        {"point": "ed", "label": "A"},
        {"point": "ee", "shape": "triangle"},
    ]
    export = client.get(f"/games/{game.pk}.sgf").text
    assert all(each in export for each in ("AN[Teacher]", "TR[ee]", "LB[ed:A]"))


def test_each_mark_is_drawn_in_the_picture_of_its_own_step(imported, client):
    plain = imported(f"{HEAD};B[ee];W[aa])")
    marked = imported(f"{HEAD};B[ee]TR[cc]SQ[ec]CR[gc]MA[cg]LB[ee:1][gg:<Ж>];W[aa])")

    def png(game, move):
        return Image.open(BytesIO(client.get(f"/games/{game.pk}.png?move={move}").content))

    changes, square = ImageChops.difference(png(plain, 1), png(marked, 1)), png(plain, 1).width / 11
    changed = {
        (x, y)
        for x in range(0, 9, 2)
        for y in range(0, 9, 2)
        if changes.crop([round(each * square) for each in (x + 1, y + 1, x + 2, y + 2)]).getbbox()
    }
    assert changed == {(2, 2), (4, 2), (6, 2), (2, 6), (4, 4), (6, 6)}
    assert png(plain, 2) == png(marked, 2)
    in_polish = {"Accept-Language": "pl"}
    svg = client.get(f"/games/{marked.pk}.svg?move=1", headers=in_polish).content
    picture = ElementTree.fromstring(svg)
    labels = [(each.text, each.get("font-size")) for each in picture.findall("{*}text")]
    assert labels == [("1", "0.60"), ("<Ж>", "0.42")]
    assert picture.find("*[@class='marks']").get("d").count("M") == 5


def test_a_pointsxt_save_is_imported_and_refereed(imported):
    game = imported(sample("pointsxt.sav"))
    assert (game.title, game.moves, game.variant) == ("Anna – Borys", 4, "no-territory")
    assert (game.width, game.height, game.diagram) == (39, 32, "tpuq uptq")
    [verdict] = verdicts(SAMPLES / "pointsxt.sav")
    assert (verdict["players"], verdict["moves"]) == ({"blue": "Anna", "red": "Borys"}, 4)


def test_the_command_reads_each_kind_of_file_in_a_folder_and_names_the_rest(tmp_path):
    (tmp_path / "old.sgf").mkdir()
    (tmp_path / "old.sgf/a.sgftochki").write_bytes(f"{HEAD}CA[CP1251]PB[Иван])".encode("cp1251"))
    (tmp_path / "b.SAV").write_bytes(sample("pointsxt.sav"))
    (tmp_path / "notes.txt").write_text(f"{HEAD})")
    (tmp_path / "link").symlink_to(tmp_path / "old.sgf")
    said = output_of("import_sgf", "--publish", tmp_path)
    assert {game.sides.blue.name for game in Game.objects.all()} == {"Иван", "Anna"}
    assert re.findall(r"([\w.]+): Skipped\.", said) == ["link", "notes.txt"]


def test_the_command_reads_a_file_of_over_a_thousand_games_and_five_megabytes(tmp_path):
    # Most are records of Go, which are counted like any game but take no time to store.
    games = ["(;GM[1])\n"] * 1000 + [f"{HEAD}PB[{name}]C[{'x' * 2**21}])\n" for name in "abc"]
    (tmp_path / "all.sgf").write_text("".join(games) + f"{HEAD};B[zz])")
    said = output_of("import_sgf", "--publish", tmp_path / "all.sgf")
    assert "Imported: 3. Already stored: 0. Refused: 1001." in said
    assert "game 1004: Refused. Line 1004, character 25: Move 1, B[zz]" in said


def test_a_stop_in_an_export_is_one_step_and_names_the_ending(imported, client):
    game = imported(STOP_GAME)
    assert (game.moves, game.ending) == (5, "stop")
    kinds = [step["kind"] for step in steps_of(client, game)[1:]]
    assert kinds == ["move", "move", "move", "move", "stop", "move"]
    assert client.get(f"/games/{game.pk}.sgf").text.endswith(STOP_GAME[len(HEAD) :] + "\n")


def test_a_win_by_grounding_names_the_ending(imported, client):
    page = client.get(imported(f"{HEAD}RE[B+G];B[aa])").get_absolute_url()).text
    assert "Ended after STOP" in page
