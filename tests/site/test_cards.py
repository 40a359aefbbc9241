"""The cards that messengers show beside a link."""

import re
from html import unescape
from io import BytesIO
from urllib.robotparser import RobotFileParser

import pytest
from PIL import Image

from games.history import lettering, picture_pool
from games.models import Invitation
from games.sharing import card_picture
from games.sharing.card_picture import Card, Row
from kropki.diagram import Diagram
from puzzles.models import Puzzle
from tests.support.diagrams import BLUE, RED
from tests.support.puzzles import TWO_WAYS, add_to_site

BLUE_TAKES_ONE = "cb cc bc gg dc gh cd.cbdccdbccb"


def tags_of(page):
    found = re.findall(
        r'<meta (?:property|name)="((?:og|twitter):[^"]+)" content="([^"]*)">', page.text
    )
    return {name: unescape(content) for name, content in found}


@pytest.fixture
def card_of(client, monkeypatch):
    """What is drawn on the card that a page names."""
    drawn = []
    monkeypatch.setattr(picture_pool, "cached", lambda draw, card: drawn.append(card) or b"")

    def card(address, reader=client):
        assert reader.get(tags_of(reader.get(address))["og:image"]).status_code == 200
        return drawn.pop()

    return card


def test_each_kind_of_link_has_a_card_of_the_size_that_it_states(world):
    client = world.client("player")
    pages = "/ /games/{game}/ /games/{live}/ /invitations/{sent}/ {puzzle} /tournaments/{running}/"
    for address in pages.format(**world.places).split():
        page = client.get(address)
        tags = tags_of(page)
        assert all(
            tags[f"og:{name}"] for name in ("title", "description", "image:alt", "site_name")
        )
        assert tags["og:url"] == f"http://testserver{address}"
        assert page.text.count('id="share"') == (address != "/")
        card = client.get(tags["og:image"])
        size = int(tags["og:image:width"]), int(tags["og:image:height"])
        assert Image.open(BytesIO(card.content)).size == size == (1200, 630)
        assert (card["Content-Type"], card["Cache-Control"]) == ("image/png", "max-age=60")
        assert not card.cookies


def test_a_game_s_card_gets_a_new_address_with_each_move_and_with_its_result(
    client, match, card_of
):
    game = match()
    addresses = [tags_of(client.get(game.url))["og:image"]]
    addresses.append(tags_of(client.get(game.play(BLUE_TAKES_ONE).url))["og:image"])
    assert card_of(game.url).result == "Game in progress"
    addresses.append(tags_of(client.get(game.won_by(RED).url))["og:image"])
    assert len(set(addresses)) == 3
    card = card_of(game.url)
    assert card.rows == (Row("Żaneta", "1", BLUE), Row("*Józek", "0", RED))
    assert (card.result, card.details) == ("Red wins", "Territory · 9×9 · no clock")


def test_a_card_shows_the_linked_position_or_else_what_the_page_falls_back_on(
    client, match, card_of
):
    game = match().play(BLUE_TAKES_ONE).won_by(RED)
    early = card_of(f"{game.url}?move=1&line=Waa")
    assert (early.diagram.dots, early.rows[0].figure) == (("cb", "aa"), "0")
    assert card_of(f"{game.url}?move=99") == card_of(game.url)
    refused = client.get(f"{game.url}card.png?move=99")
    assert (refused.status_code, refused.text) == (400, "The link must name a move from 0 to 7.\n")


def test_names_stay_text_in_the_tags_and_the_dialog(client):
    text = '(;GM[40]SZ[9]PB["><script>a</script>]PW[Дем’ян];B[aa])'
    page = client.get(client.post("/games/import/", {"text": text}).url)
    assert tags_of(page)["og:title"] == '"><script>a</script> – Дем’ян'
    assert "<script>a" not in page.text


def test_a_puzzle_s_card_and_files_hold_only_its_question(client, card_of):
    address = add_to_site(TWO_WAYS)
    card = card_of(address)
    assert card.diagram == Diagram.of(TWO_WAYS.position, marks=TWO_WAYS.tree.steps[0].marks)
    assert (card.title, card.rows) == ("Puzzle", ())
    assert card.result.startswith("You are Blue. ")
    assert card_of("/puzzles/daily/") == card_of(Puzzle.objects.daily().get_absolute_url())
    assert not re.search(r";[BW]\[", client.get(f"{address[:-1]}.sgf").text)


def test_an_invitation_s_card_names_its_sender_only_as_the_page_does_to_a_visitor(
    client_of, member, other, card_of
):
    sender = client_of(member)
    by_link = sender.post("/invitations/new/", {"audience": "link", "start": "cross"}).url
    direct = sender.post("/invitations/new/", {"opponent": other.nick}).url
    assert card_of(by_link, sender).title == "Żaneta invites you to play"
    assert len(card_of(by_link).diagram.dots.blue) == len("aabb")
    assert not re.search("Żaneta|Bartek", repr(card_of(direct, client_of(other))))
    Invitation.objects.withdraw()
    assert card_of(by_link).title == "Invitation"
    assert "cancelled" in card_of(by_link).result


@pytest.mark.parametrize("kind", ["round-robin", "knockout"])
def test_a_tournament_s_card_follows_it_to_its_podium(client, tournament, card_of, kind):
    cup = tournament(4, format=kind)
    addresses = {tags_of(client.get(cup.url))["og:image"]}
    assert [row.name for row in card_of(cup.url).rows] == ["P1", "P2", "P3"]
    assert "Players: 4" in card_of(cup.start().url).result
    cup.play_out()
    addresses.add(tags_of(client.get(cup.url))["og:image"])
    assert (card_of(cup.url).rows[0], len(addresses)) == (Row("P1", "", "1"), 2)


def test_the_font_has_the_letters_of_the_site_s_languages_and_ascii_stands_in_for_others():
    letters = "ĄąĆćĘęŁłŃńÓóŚśŹźŻż ЁёЙйЩщЪъЭэЮюЯя ҐґЄєІіЇї’ ×·–½"
    assert lettering.drawable(letters) == letters
    assert lettering.drawable("Z\u0307 王\n\0x") == "Ż Wang x"


def test_a_crowded_card_with_endless_texts_is_light_enough_for_whatsapp():
    points = [x + y for x in "abcdefghijklmnopqrstuvwxyz" for y in "abcdefghijklmnopqrstuvwxyz"]
    diagram = Diagram.from_text(26, 26, f"{''.join(points[::3])} {''.join(points[1::3])}")
    text = "Щ" * 70 + " ab" * 2000
    card = Card(diagram, text, text, (Row(text, "2704", BLUE),) * 5, text, text)
    assert len(card_picture.png(card)) < 300_000


def test_the_robots_of_social_sites_may_fetch_what_a_card_needs(client):
    rules = RobotFileParser()
    rules.parse(client.get("/robots.txt").text.splitlines())
    assert rules.can_fetch("Twitterbot/1.0", "/invitations/abc/card.png?v=1")
    assert not rules.can_fetch("Googlebot", "/invitations/abc/")
