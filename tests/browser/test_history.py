import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from runtime import timestamps
from tests.browser.player import PHONE
from tests.support import backstage, users


def test_the_first_page_that_a_browser_opens_is_in_its_time_zone(server, visit):
    moment = timestamps.from_datetime(datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
    game_id = server.backstage(backstage.finished_game, moment)
    reader = visit(is_fresh=True, timezone_id="Europe/Warsaw")
    reader.page.goto(f"/games/{game_id}/")
    expect(reader.page.locator("time")).to_have_text("2 March 2026")
    reader.page.goto("/games/?since=2026-03-02&until=2026-03-02")
    expect(reader.page.locator(f"a[href='/games/{game_id}/']")).to_be_visible()


def test_names_are_suggested_while_typing(visit):
    reader = visit(**PHONE).importing("(;GM[40]SZ[9]RU[russian]PB[Łukasz]PW[<b>Luta];B[aa])")
    reader.page.goto("/games/")
    reader.page.get_by_text("Filters").tap()
    opponent = reader.page.get_by_label("Opponent")
    opponent.press_sequentially("luk")
    reader.page.get_by_role("option", name="Łukasz", exact=True).tap()
    expect(opponent).to_have_value("Łukasz")
    opponent.fill("<b")
    expect(reader.page.get_by_role("listbox").get_by_role("option")).to_have_text(["<b>Luta"])
    opponent.press("ArrowDown")
    opponent.press("Enter")
    reader.press("Search")
    reader.expect_text(".games", "Łukasz")


def test_my_games_and_the_table_give_one_time_left_on_vacation(visit, server):
    member = visit().as_member()
    member.person.start_game(users.new_guest(server), clock="days", days=3)
    member.page.goto("/games/mine/")
    member.fill(days="10")
    member.press("Start the vacation")
    expect(member.button("End the vacation now")).to_be_visible()
    listed = re.findall(r"\d+", member.page.locator(".boards b").first.inner_text())
    member.press_on(member.page.locator(".boards a"))
    member.expect_text("#seat-blue .clock", "2 d 23 h")
    assert listed == ["2", "23"]
