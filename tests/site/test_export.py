from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from kropki.clock import TimeControl
from kropki.sgf.record import read
from kropki.sgf.verdict import verdict_on
from tests.support.diagrams import BLUE, NO_TERRITORY, RED

BLUE_TAKES_ONE = "cb cc bc gg dc gh cd.cbdccdbccb"


def exported(client, game):
    response = client.get(f"/games/{game.id}.sgf")
    [record] = read(response.content)
    return response.content.decode(), verdict_on(record)


def test_a_counted_game_has_its_rings_clocks_and_pools(client, match):
    game = match(control=TimeControl(180_000, increment=15_000)).play("cb")
    game.now += 2500
    game.play("cc bc gg dc gh cd.cbdccdbccb ff aa fh ab eg ba")
    game.send(BLUE, "accept", offer=game.send(RED, "offer", kind="count").seq)
    text, verdict = exported(client, game)
    assert "PB[Żaneta]PW[*Józek]TM[180]OT[15]" in text
    assert ";B[cb]BL[195];W[cc]WL[192.5];" in text
    assert ";B[cd.cbdccdbccb]" in text
    assert text.endswith("TB[.bacbbcabba]TW[.ffggfhegff])\n")
    assert (verdict["recorded"], verdict["margin"]) == ("B+1", 1)


def test_stop_is_a_comment_and_then_the_server_s_dots(client, match):
    game = match(NO_TERRITORY, TimeControl(60_000, delay=7000)).play("ee aa")
    game.send(BLUE, "stop")
    game.play("ii").send(RED, "stop")
    text, verdict = exported(client, game)
    assert "OT[0+7]" in text
    assert ";W[aa]WL[67]C[B pressed STOP];W[ed];W[fe];W[ef];W[de.edfeefdeed];W[ii]" in text
    assert (verdict["captured"], verdict["recorded"]) == ({"blue": 0, "red": 1}, "W+1")


def test_a_handicap_game_and_a_move_that_was_taken_back(client, match):
    game = match(handicap=2).play("aa bb")
    game.send(RED, "accept", offer=game.send(BLUE, "offer", kind="takeback").seq)
    text, verdict = exported(client, game.play("ab"))
    assert "HA[2]" in text
    assert text.endswith("AB[cg][gc];W[aa];B[ab])\n")
    assert verdict["recorded"] == "?"


def test_a_game_played_here_keeps_its_verdict_when_imported(client_of, member, match):
    client, game = client_of(member), match().play(BLUE_TAKES_ONE).won_by(RED)
    text, _ = exported(client, game)
    copy = client.post("/games/import/", {"text": text}).url
    assert client.get(f"{copy[:-1]}.sgf").content.decode() == text


@pytest.mark.parametrize(("query", "dots"), [("", 7), ("?move=2", 2), ("?move=2&line=Baa,Wab", 4)])
def test_any_position_as_svg(client, match, query, dots):
    game = match().play(BLUE_TAKES_ONE)
    picture = ElementTree.fromstring(client.get(f"/games/{game.id}.svg{query}").content)
    paths = [each for each in picture if each.get("class", "").startswith("dots")]
    assert sum(path.get("d").count("M") for path in paths) == dots


def test_any_position_as_png(client, match):
    address = f"/games/{match().play(BLUE_TAKES_ONE).won_by(BLUE).id}.png?move=1"
    image = Image.open(BytesIO(client.get(address).content))
    square = image.width / 11
    assert image.getpixel((3.5 * square, 2.5 * square)) == (0x1F, 0x48, 0xB8)
    assert min(image.getpixel((3.65 * square, 3.65 * square))) > 240


@pytest.mark.parametrize("query", ["move=99", "move=-1", "move=1&line=Wcb", "line=x", "line=Bstop"])
def test_a_bad_position_is_named(client, match, query):
    game = match().play("cb").won_by(BLUE)
    picture, page = client.get(f"/games/{game.id}.png?{query}"), client.get(f"{game.url}?{query}")
    assert (picture.status_code, page.status_code) == (400, 200)
    assert picture.text.startswith("The link")
    assert "The link" in page.text


def test_records_are_compressed_and_pictures_are_not(client):
    link = client.post("/games/import/", {"text": "(;GM[40]SZ[9];B[aa]C[%s])" % ("dot " * 99)}).url
    for kind, encoding in {"sgf": "gzip", "svg": "gzip", "png": None}.items():
        response = client.get(f"{link[:-1]}.{kind}", headers={"Accept-Encoding": "gzip"})
        assert (response.status_code, response.get("Content-Encoding")) == (200, encoding)
