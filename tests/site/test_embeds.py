import json
import re
from html import unescape

import pytest
from asgiref.sync import sync_to_async
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games.history.trees import tree_of
from games.sharing.embeds import embed_response
from kropki.clock import TimeControl
from runtime import database
from tests.support.access_table import API, PAGES
from tests.support.diagrams import RED

BLUE_TAKES_ONE = "cb cc bc gg dc gh cd.cbdccdbccb"


def data_in(page):
    return json.loads(re.search(r'id="embed-data"[^>]*>(.*?)</script>', page.text)[1])


def may_be_framed(response):
    guards = "frame-ancestors 'none'" in response["Content-Security-Policy"]
    return not guards and "X-Frame-Options" not in response


@pytest.mark.slow
@pytest.mark.parametrize("role", ["visitor", "player"])
def test_only_embeds_can_be_framed(world, monkeypatch, role):
    """A frame can also be the target of a form, so every address is asked by both methods."""
    monkeypatch.setattr(database, "_run", lambda threads, job: sync_to_async(job)())
    paths = {row.format(**world.places).split()[1] for row in PAGES | API}
    for path in paths | {"/nothing/", "/players/embed/", "/games/embed/", "/?next=/embed/"}:
        client = world.client(role)
        for ask in (client.get, client.post):
            with transaction.atomic():
                response = ask(path)
                transaction.set_rollback(True)
            if re.fullmatch(r"/(games|studies)/\w+/embed/(\?.*)?", path):
                assert may_be_framed(response)
                assert ask == client.get or response.status_code == 405
            else:
                assert "frame-ancestors 'none'" in response["Content-Security-Policy"], path


def test_an_embed_and_its_translations_read_no_cookie_and_set_none(
    client, client_of, member, match
):
    member.language = "ru"
    member.save()
    address, player = f"{match().play('aa').won_by(RED).url}embed/", client_of(member)
    player.cookies["django_language"] = "pl"
    with CaptureQueriesContext(connection) as queries:
        page = player.get(address)
        catalog = player.get(unescape(re.search(r'src="(/language/[^"]+)"', page.text)[1]))
        missing = player.get("/games/nothing/embed/")
    assert not [query for query in queries if "django_session" in query["sql"]]
    for response in (page, catalog, missing):
        assert (dict(response.cookies), response["Content-Language"]) == ({}, "en")
        assert "Cookie" not in response["Vary"]
    assert not re.search("<form|csrf", page.text)
    assert "default-src 'self'" in page["Content-Security-Policy"]


def test_a_replay_opens_at_the_linked_position_and_links_to_it(client, match):
    game = match().play(BLUE_TAKES_ONE).won_by(RED)
    page = client.get(f"{game.url}embed/?move=2&line=Baa")
    data = data_in(page)
    assert (data["shown"], data["end"], data["tree"]["steps"][8]["dot"]) == (8, 7, "aa")
    assert (data["game"]["socket"], data["game"]["result"]) == (None, "Red wins")
    assert f'href="{game.url}?move=2&amp;line=Baa" target="_blank"' in page.text


@pytest.mark.parametrize("moves", ["", "aa bb"])
def test_a_running_game_comes_with_its_socket_and_its_clocks(client, match, moves):
    game = match(control=TimeControl(60_000)).play(moves)
    data = data_in(client.get(f"{game.url}embed/?move=0&line=Bcc"))
    assert data["shown"] == data["game"]["seq"] == len(moves.split())
    assert data["game"]["socket"] == f"/ws{game.url}embed/"
    assert data["game"]["clock"]["red"] == 60_000


def test_a_refusal_can_be_read_in_the_frame(client, match):
    bad = client.get(f"{match().won_by(RED).url}embed/?move=9")
    missing = client.get("/games/nothing/embed/")
    assert (bad.status_code, missing.status_code) == (400, 404)
    assert "The link must name a move" in bad.text
    assert "may have been deleted" in missing.text
    assert may_be_framed(bad)
    assert may_be_framed(missing)


def test_chapters_are_links_whose_labels_stay_text(rf, match):
    chapters = [("<b>One</b>", "?chapter=1", False), ("Two", "?chapter=2", True)]
    tree = tree_of(match().game)
    page = embed_response(rf.get("/"), tree, "<i>Title", "/whole/", chapters=chapters).text
    assert 'href="?chapter=1">&lt;b&gt;One&lt;/b&gt;</a>' in page
    assert 'href="?chapter=2" aria-current="page">Two</a>' in page
    assert "<i>" not in page
