from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support.clients import play

RECORD = (
    '(;GM[40]SZ[9]PB[Żaneta]PW["Дем’ян" <b>]RE[B+R];B[cc];W[dd]C[Which?]TR[cc](;B[ee])(;B[ff]))'
)


@pytest.fixture
def blog(tmp_path):
    """Publishes a page on another origin, and returns its address."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, args=[0.05], daemon=True).start()

        def publish(markup):
            (tmp_path / "index.html").write_text(f"<meta charset=utf-8>{markup}", "utf-8")
            return f"http://127.0.0.1:{site.server_port}/"

        yield publish
        site.shutdown()


def test_the_code_from_a_replay_shows_its_position_on_another_site(visit, blog):
    author = visit(**PHONE).importing(RECORD)
    page = author.page
    author.press("Previous move")
    page.dblclick("#share")
    expect(page.get_by_role("button", name="Copy").first).to_be_focused()
    page.keyboard.press("ArrowLeft")
    code = page.input_value("#embed-code")
    with page.expect_download() as download:
        author.follow("GIF")
    assert download.value.url.endswith(".gif?move=2")
    assert download.value.path().read_bytes().startswith(b"GIF89a")
    page.keyboard.press("Escape")
    expect(page.locator("#share")).to_be_focused()

    page.goto(blog(code))
    embed = page.frame_locator("iframe")
    expect(embed.locator("#comment")).to_have_text("Which?")
    expect(embed.locator("#seat-red .side")).to_have_text('"Дем’ян" <b>')
    expect(embed.locator(".mark.triangle")).to_be_attached()
    embed.get_by_role("button", name="6·6").tap()
    expect(embed.locator(".last[data-point=ff]")).to_be_attached()


def test_an_embed_follows_a_game_to_its_end_and_leaves_its_player_away(server, visit, blog):
    reader, red = visit().as_guest(), visit().as_guest().person
    game_id = reader.person.start_game(red, size="9x9")
    reader.page.goto(
        blog(f'<iframe src="{server.url}/games/{game_id}/embed/" height=400></iframe>')
    )
    embed = reader.page.frame_locator("iframe")
    with closing(red.sit_at(game_id)) as reds:
        assert not reds.next("presence", watching=1)["blue"]
        with closing(reader.person.sit_at(game_id)) as blues:
            play(blues, reds, ["cc", "dd"])
            expect(embed.locator(".dot")).to_have_count(2)
            reds.do("resign")
            expect(embed.locator("#status")).to_have_text("Blue wins")
