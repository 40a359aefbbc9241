"""An import keeps its own bytes, and can be read again from them."""

import re
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from accounts.models import User
from games.models import Game, Import
from tests.site.test_import import record, upload, upload_as
from tests.site.test_import_records import sample
from tests.support.clients import PASSWORD

MISREAD = record("Leśny", "Anna", more="XY[unknown]").encode("iso-8859-2") + b"\r\n"


@pytest.fixture
def importer(client_of, member):
    return client_of(member)


def original(client, link):
    return client.get(f"{link}original/")


def reread(client, link, encoding):
    return client.post(f"{link}reread/", {"encoding": encoding}, follow=True)


def blue_names():
    return sorted(game.sides.blue.name for game in Game.objects.all())


def forget_files():
    Import.objects.update(original=None, encoding="", is_guess=False)


@pytest.mark.parametrize(
    ("data", "suffix"),
    [(MISREAD, "sgf"), (record().encode("utf-16"), "sgf"), (sample("pointsxt.sav"), "sav")],
    ids=["unknown property", "UTF-16", "PointsXT"],
)
def test_the_file_comes_back_whole_until_its_game_is_deleted(importer, data, suffix):
    link = upload(importer, data).url
    assert f'href="{link}original/"' in importer.get(link).text
    file = original(importer, link)
    assert (file.content, file["Content-Type"]) == (data, "application/octet-stream")
    assert re.fullmatch(rf'attachment; .*\.{suffix}"?', file["Content-Disposition"])
    archive = ZipFile(BytesIO(importer.get("/accounts/data.zip").getvalue()))
    assert archive.read(f"imports/{link.split('/')[2]}.{suffix}") == data
    importer.post(f"{link}delete/")
    assert not Import.objects.exists()


def test_a_game_s_link_does_not_give_its_file(importer, client_of, other, tmp_path):
    link, stranger = upload(importer, b"Dear Anna, " + MISREAD).url, client_of(other)
    assert 'id="original"' not in stranger.get(link).text
    (tmp_path / "a.sgf").write_bytes(MISREAD)
    call_command("import_sgf", tmp_path, "--publish", stdout=StringIO(), verbosity=0)
    published = Game.objects.listed().get().get_absolute_url()
    assert [original(stranger, each).status_code for each in (link, published)] == [404, 404]
    User.objects.filter(pk=other.pk).update(is_staff=True)
    assert [original(stranger, each).status_code for each in (link, published)] == [404, 200]
    deleted = [stranger.post(f"{each}delete/").status_code for each in (link, published)]
    assert (deleted, Game.objects.count()) == ([404, 302], 1)


def test_one_press_reads_a_game_again_and_its_neighbour_stays(importer):
    upload(importer, MISREAD + record("Jaś", "Anna").encode("iso-8859-2"))
    assert blue_names() == ["Ja¶", "Le¶ny"]
    link = Game.objects.get(seats__name="Le¶ny").get_absolute_url()
    page = importer.get(link).text
    assert "assumed to be CP1250" in page
    assert 'value="ISO-8859-2">ISO-8859-2: Leśny</button>' in page
    for _ in range(2):
        assert "read as ISO-8859-2" in reread(importer, link, "ISO-8859-2").text
    assert (blue_names(), original(importer, link).content) == (["Ja¶", "Leśny"], MISREAD)

    assert upload(importer, MISREAD).url == link
    assert "assumed" not in importer.get(link).text
    assert blue_names() == ["Ja¶", "Leśny"]


@pytest.mark.parametrize(
    ("encoding", "why"),
    [
        ("klingon", "no encoding called klingon"),
        ("UTF-8", "not UTF-8 text"),
        ("CP1251", "already imported in that encoding"),
    ],
)
def test_a_reading_that_is_refused_changes_nothing(importer, encoding, why):
    link = upload_as(importer, "ISO-8859-2", record("Łoś", "Anna").encode("iso-8859-2")).url
    upload(importer, record("Јo¶", "Anna").encode())
    assert why in reread(importer, link, encoding).text
    assert "read as ISO-8859-2" in importer.get(link).text
    assert blue_names() == ["Łoś", "Јo¶"]


def test_a_file_that_was_signed_in_another_encoding_is_corrected_in_one_press(importer):
    link = upload(importer, record("Paweł", "Anna").encode() + "-- Łoś".encode("cp1250")).url
    assert 'value="UTF-8">UTF-8: Paweł</button>' in importer.get(link).text
    reread(importer, link, "UTF-8")
    assert blue_names() == ["Paweł"]


def test_a_file_whose_ca_is_wrong_is_corrected_in_one_press(importer):
    link = upload(importer, record("Śliwa", "Anna", more="CA[ISO-8859-2]").encode("cp1250")).url
    assert 'value="CP1250">CP1250: Śliwa</button>' in importer.get(link).text
    reread(importer, link, "CP1250")
    assert blue_names() == ["Śliwa"]


@pytest.mark.parametrize(
    ("facts", "moves", "is_same"),
    [
        ("KM[1]AN[Ola]DTDT[2019]", ";B[aa]C[Why?]TR[aa];W[bb]", True),
        ("", ";B[aa];W[bb]", False),
        ("", ";B[aa]C[Why?];W[cc]", False),
        ("", ";B[aa]C[Why?](;W[bb])(;W[cc])", False),
    ],
)
def test_an_import_that_was_stored_in_part_is_completed_only_by_its_own_game(
    importer, facts, moves, is_same
):
    head = "(;GM[40]SZ[9]RU[russian]"
    link = upload(importer, f"{head};B[aa]C[Why?];W[bb])".encode()).url
    Import.objects.update(fingerprint=None)
    assert (upload(importer, f"{head}{facts}{moves})".encode()).url == link) is is_same
    kept = importer.get(f"{link[:-1]}.sgf").text
    assert ("C[Why?];W[bb])" in kept, "KM[1]" in kept) == (True, is_same)


def test_pasted_text_is_kept_and_has_no_other_encoding(importer):
    link = importer.post("/games/import/", {"text": record()}).url
    assert original(importer, link).content == record().encode()
    assert 'name="encoding"' not in importer.get(link).text
    assert "only one encoding" in reread(importer, link, "CP1250").text


def test_an_import_with_no_file_says_so_and_keeps_the_first_that_comes(importer):
    link = upload(importer, MISREAD).url
    forget_files()
    assert "imported before files were kept" in importer.get(link).text
    assert upload(importer, MISREAD).url == link
    assert "now keeps its file" in importer.get(link).text
    assert upload(importer, MISREAD.replace(b"unknown", b"other")).url == link
    assert "keeps the file that it came from" in importer.get(link).text
    assert original(importer, link).content == MISREAD


def test_a_guest_s_file_goes_to_the_member_s_copy_that_has_none(client, importer, member):
    link = upload(importer, MISREAD).url
    forget_files()
    upload(client, MISREAD)
    client.post("/accounts/login/", {"username": member.nick, "password": PASSWORD})
    assert (Game.objects.count(), original(client, link).content) == (1, MISREAD)
