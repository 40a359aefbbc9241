import json
import re
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from accounts.models import User
from games.models import Game
from kropki.sgf.record import read
from kropki.sgf.verdict import verdict_on
from tests.support.records import each_record, record_at

COMMENT = r"a ] and a \ stay"


def record(blue="Żółć", red="Łukasz", moves=";B[aa];W[bb]", more=""):
    return rf"(;GM[40]SZ[9]RU[russian]PB[{blue}]PW[{red}]{more}C[a \] and a \\ stay]{moves})"


@pytest.fixture
def importer(client_of, member):
    return client_of(member)


def upload(client, *contents):
    files = [SimpleUploadedFile(f"{number}.sgf", data) for number, data in enumerate(contents, 1)]
    return client.post("/games/import/", {"file": files})


def exported(client, response):
    [again] = read(client.get(f"{response.url[:-1]}.sgf").content)
    return again


@each_record()
def test_a_real_record_keeps_its_verdict_through_import_and_export(importer, path, expected):
    response = upload(importer, path.read_bytes())
    assert verdict_on(exported(importer, response)) == verdict_on(record_at(path))
    game = Game.objects.get()
    assert (game.result, game.blue_score) == (expected["recorded"], expected["captured"]["blue"])
    assert importer.get(response.url).status_code == 200


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *((name, ("Żółć", "Точка")) for name in ("utf-8", "utf-8-sig", "utf-16", "pasted")),
        *((name, ("Żółć", "Świątek")) for name in ("cp1250", "iso-8859-2")),
        ("cp1251", ("Синий", "Точка")),
    ],
)
def test_names_and_a_comment_survive_a_round_trip(importer, encoding, names):
    if encoding == "pasted":
        response = importer.post("/games/import/", {"text": record(*names, more="CA[CP1251]")})
    else:
        response = upload(importer, record(*names).encode(encoding))
    again = exported(importer, response)
    assert (again.players, again.root.properties["C"]) == (names, [COMMENT])
    assert ("was assumed" in importer.get(response.url).text) == encoding.startswith(("cp", "iso"))


def test_a_broken_comment_is_refused_with_its_place_and_stays_in_the_box(importer):
    response = importer.post("/games/import/", {"text": "(;GM[40]SZ[9]\nC[a ] b];B[aa])"})
    assert (response.status_code, Game.objects.count()) == (400, 0)
    assert "Line 2, character 7" in response.text
    assert "C[a ] b];B[aa])</textarea>" in response.text


def test_a_far_corner_and_deep_nesting_load_and_junk_does_not(importer):
    corner = upload(importer, b"(;GM[40]SZ[39:32];B[MF];W[Aa])")
    assert importer.get(f"{corner.url[:-1]}.sgf").text.endswith(";B[MF];W[Aa])\n")
    points = [
        x + y
        for x in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
        for y in "acegikmoqsuwyACEGIKMOQSUWY"
    ]
    nested = "(;GM[40]SZ[52]" + "".join(f"(;B[{each}]" for each in points) + ")" * (len(points) + 1)
    assert len(exported(importer, upload(importer, nested.encode())).moves) == len(points)
    assert "not an SGF record" in upload(importer, bytes(range(256)) * 9).text
    assert Game.objects.count() == 2


def test_good_games_are_stored_and_each_bad_one_is_named(importer):
    several = record() + record(moves=";B[aa];W[aa]") + "(;GM[1]SZ[19])" + record("Ala")
    flagged = b"(;GM[40]SZ[9]RU[Punish=1])"
    page = upload(importer, several.encode(), flagged, record()[:-3].encode()).text
    assert "Imported: 2. Already here: 0. Refused: 4." in page
    for place, cause in [
        ("1.sgf, game 2", "Move 2, W[aa], is illegal"),
        ("1.sgf, game 3", "another game"),
        ("2.sgf", "Punish=1"),
        ("3.sgf", "incomplete"),
    ]:
        assert re.search(rf"{place}</small>\s*<p[^>]*>[^<]*{re.escape(cause)}", page)


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (b" " * (5 * 1024 * 1024 + 1), "at most 5 MB"),
        (b"(;GM[40]SZ[9]" + b";" * 20_001 + b")", "20000 nodes"),
    ],
    ids=["bytes", "nodes"],
)
def test_past_a_limit_the_refusal_names_it(importer, data, limit):
    assert limit in upload(importer, data).text
    assert Game.objects.count() == 0


def test_one_person_keeps_one_copy_and_only_they_list_or_delete_it(importer, client_of, other):
    link = upload(importer, record().encode()).url
    assert upload(importer, record().replace(";", "\r\n;").encode("utf-16")).url == link
    stranger = client_of(other)
    assert link in importer.get("/games/").text
    assert link in importer.get("/games/?source=imported&player=żÓŁĆ").text
    for query in ("player=", "source=imported", "player=Żaneta"):
        assert link not in stranger.get(f"/games/?{query}").text
    assert upload(stranger, record().encode()).url != link
    assert stranger.post(f"{link}delete/").status_code == 404
    importer.post(f"{link}delete/")
    assert (importer.get(link).status_code, Game.objects.count()) == (404, 1)


def test_an_import_is_marked_and_belongs_to_nobody_of_the_same_nick(importer, client_of, other):
    link = upload(importer, record("Bartek", "Żaneta", more="RE[B+R]BR[2000]").encode()).url
    game = Game.objects.get()
    assert (game.is_rated, [seat.user for seat in game.sides]) == (False, [None, None])
    assert '<span class="tag">imported</span>' in importer.get(link).text
    assert link not in client_of(other).get("/games/?player=Bartek").text


def test_a_visitor_becomes_a_guest_only_with_a_good_game(client):
    upload(client, b"junk")
    assert User.objects.count() == 0
    upload(client, record().encode())
    assert Game.objects.get().imported.importer.is_guest


def test_names_and_comments_stay_text(importer):
    name = '</title></script><b onclick="x">\0\r\nSet-Cookie: a=b/../'
    link = upload(
        importer, record(name, more=f"EV[{name}]GC[{name}]", moves=f";B[aa]C[{name}]").encode()
    ).url
    for path in (link, "/games/"):
        assert "<b onclick" not in importer.get(path).text
    data = re.search(r'id="board-data"[^>]*>(.*?)</script>', importer.get(link).text)[1]
    assert json.loads(data)["tree"]["steps"][1]["comment"] == name.replace("\r", "")
    picture = importer.get(f"{link[:-1]}.svg")
    assert ElementTree.fromstring(picture.content)[0].text.startswith("</title></script><b")
    assert re.fullmatch(r"inline; filename\*=utf-8''[\w%-]+\.svg", picture["Content-Disposition"])


def test_the_command_takes_files_and_folders(tmp_path, client):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/a.SGF").write_text(record() + record("Ala"))
    (tmp_path / "b.sgf").write_text(record() + "(;GM[1])")
    (tmp_path / "notes.txt").write_text("no game")
    said = StringIO()
    with pytest.raises(CommandError, match="refused"):
        call_command("import_sgf", tmp_path, tmp_path / "missing.sgf", "--publish", stdout=said)
    assert "b.sgf, game 2: Refused." in said.getvalue()
    assert said.getvalue().endswith("Imported: 2. Already stored: 1. Refused: 2.\n")
    assert len(client.get("/api/games").json()["games"]) == 2


@pytest.mark.parametrize("audience", [[], ["--user", ""], ["--user", "Żaneta", "--publish"]])
def test_the_command_publishes_only_when_that_alone_is_asked_for(tmp_path, member, audience):
    (tmp_path / "a.sgf").write_text(record())
    with pytest.raises(CommandError, match=r"--publish|Nobody here"):
        call_command("import_sgf", tmp_path, *audience, stdout=StringIO(), verbosity=0)
    assert not Game.objects.exists()
    call_command("import_sgf", tmp_path, "--user", "Żaneta", stdout=StringIO(), verbosity=0)
    assert list(Game.objects.values_list("imported__importer", "is_private")) == [(member.pk, True)]


def upload_as(client, encoding, data):
    fields = {"file": SimpleUploadedFile("1.sgf", data), "encoding": encoding}
    return client.post("/games/import/", fields)


def test_naming_the_encoding_corrects_the_game_that_was_misread(importer):
    data = record("Leśny", "Michał").encode("iso-8859-2")
    link = upload(importer, data).url
    assert Game.objects.get().sides.blue.name != "Leśny"
    assert "choose another on the game" in importer.get(link).text
    for encoding in ("windows-1251", " ISO-8859-2 "):
        response = upload_as(importer, encoding, data)
        assert response.url == link
        assert "now has this encoding" in importer.get(link).text
    assert exported(importer, response).players.blue == "Leśny"
    assert link in importer.get("/games/?source=imported&player=leśny").text


def test_naming_the_encoding_leaves_other_games_and_other_people_alone(importer, client_of, other):
    data = record("Leśny", "Anna").encode("iso-8859-2")
    upload(client_of(other), data)
    upload(importer, record("Leżny", "Anna").encode())
    upload_as(importer, "ISO-8859-2", data)
    assert {game.sides.blue.name for game in Game.objects.all()} == {"Le¶ny", "Leżny", "Leśny"}


def test_an_unknown_encoding_is_refused_and_stays_in_its_field(importer):
    response = upload_as(importer, "klingon", record().encode())
    assert (response.status_code, Game.objects.count()) == (400, 0)
    assert "There is no encoding called klingon" in response.text
    assert 'value="klingon"' in response.text


def test_the_command_corrects_a_misread_game_too(tmp_path):
    (tmp_path / "a.sgf").write_bytes(record("Leśny", "Anna").encode("iso-8859-2"))
    said = StringIO()
    for options in ([], ["--encoding", "latin2"]):
        call_command("import_sgf", tmp_path, "--publish", *options, stdout=said, verbosity=0)
    assert Game.objects.get().sides.blue.name == "Leśny"
    assert "now has this encoding" in said.getvalue()
