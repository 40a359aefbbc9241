"""The replay, the study board and the import page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from kropki.sgf.record import read
from tests.browser.studying import expect_dots, try_moves, write_comment

GAME = (
    "(;GM[40]SZ[9]PB[Ala]PW[Ola]TM[60]OT[0]RE[B+R];B[cb]BL[58];W[cc]WL[50]C[too <b>deep</b>]"
    "(;B[bc];W[gg];B[dc];W[gh];B[cd.cbdccdbccb];W[ff];B[aa];W[fh];B[ab];W[eg])(;B[ii]))"
)


@pytest.fixture
def reader(visit):
    return visit().as_member().importing(GAME)


def test_every_way_to_step(reader):
    page = reader.page
    expect_dots(reader, 12)
    reader.press("First position")
    reader.press("Next capture")
    expect_dots(reader, 7)
    reader.expect_score(1, 0)
    page.keyboard.press("ArrowLeft")
    reader.expect_score(0, 0)
    reader.hover("cb")
    page.mouse.wheel(0, -100)
    expect_dots(reader, 5)
    page.locator(".slider").fill("2")
    expect(page.locator("#comment-text")).to_have_text("too <b>deep</b>")
    expect(page.locator("#seat-red .clock")).to_have_text("0:50")
    graph = page.locator("#graph")
    graph.click(position={"x": graph.bounding_box()["width"] * 0.75, "y": 40})
    expect_dots(reader, 9)
    expect(graph.locator(".spent")).to_be_visible()
    reader.press("Play automatically")
    expect_dots(reader, 12)
    expect(page.locator("[data-step=play]")).to_have_attribute("aria-pressed", "false")

    page.get_by_label("Move numbers").check()
    expect(reader.on_board(".labelled", "cd")).to_have_text("7")
    page.get_by_label("Pools").check()
    expect(reader.on_board(".ring.red")).to_have_count(1)


def test_a_position_in_any_variation_has_a_link(reader, visit):
    reader.page.locator(".slider").fill("3")
    reader.page.locator("h1").click()
    reader.page.keyboard.press("ArrowDown")
    try_moves(reader, "hh", "ee")
    link = reader.page.locator("#link").input_value()
    assert link.endswith("/?move=2&line=Bii,Whh,Bee")
    friend = visit()
    friend.page.goto(link)
    expect_dots(friend, 5)
    expect(friend.on_board(".last", "ee")).to_be_attached()
    picture = friend.page.get_by_role("link", name="SVG").get_attribute("href")
    assert friend.page.request.get(picture).text().count("h0") == 5 + 2
    friend.press("Back to the main line")
    expect_dots(friend, 2)


def test_a_guest_s_work_outlasts_signing_up_and_becomes_a_shared_study(visit):
    guest = visit()
    guest.page.goto("/games/import/")
    guest.page.fill("#text", GAME)
    guest.press("Import")
    guest.expect_board()
    game = guest.page.url
    guest.page.locator(".slider").fill("6")
    try_moves(guest, "ia", "ib")
    guest.click("cc")
    try_moves(guest, "cd")
    guest.expect_score(1, 0)
    write_comment(guest, "later ] is fine")
    guest.follow("Sign up to save this as a study.")
    guest.fill(nick="Badaczka", password1="kratka w zeszycie", password2="kratka w zeszycie")
    guest.page.locator("main button.primary").click()
    expect(guest.page.locator("#comment-text")).to_have_text("later ] is fine")
    guest.press("Make it the main line")
    guest.page.fill("#study-title", "Mój plan")
    guest.press("Save")
    guest.page.wait_for_url("**/studies/*/")
    guest.expect_board()

    try_moves(guest, "ee")
    guest.press("Save")
    guest.expect_text("#save-status", "Saved.")
    friend = visit()
    friend.page.goto(guest.page.url)
    friend.expect_text("h1", "Mój plan")
    expect_dots(friend, 10)
    friend.press("Remove from here")
    with friend.page.expect_download() as download:
        friend.press("SGF with my changes")
    text = Path(download.value.path()).read_text()
    assert r"(;B[ia];W[ib];B[cd.cbdccdbccb]C[later \] is fine])(;B[cd." in text
    assert len(next(read(friend.page.request.get(f"{game[:-1]}.sgf").body())).moves) == 12


def test_an_empty_board_follows_its_rules(visit):
    visitor = visit()
    visitor.page.goto("/studies/")
    visitor.fill(variant="no-territory", size="9")
    visitor.press("Open an empty board")
    visitor.expect_board()
    try_moves(visitor, "cb", "cc", "bc", "gg", "dc", "gh", "cd")
    visitor.expect_score(1, 0)
    visitor.click("cc")
    visitor.expect_text("#refusal", "already has a dot")
    visitor.press("STOP")
    visitor.expect_score(3, 0)
    visitor.press("Discard changes")
    expect_dots(visitor, 0)


def test_files_can_be_dropped_and_an_import_deleted(visit):
    member = visit().as_member()
    member.page.goto("/games/import/")
    member.page.set_input_files(
        "#file", {"name": "big.sgf", "mimeType": "text/plain", "buffer": bytes(7 << 20)}
    )
    member.press("Import")
    member.expect_text("#too-large", "at most 5 MB")
    files = member.page.evaluate_handle(
        """texts => {
          const transfer = new DataTransfer();
          for (const text of texts) transfer.items.add(new File([text], "game.sgf"));
          return transfer;
        }""",
        [GAME, "junk"],
    )
    member.page.dispatch_event("#import", "drop", {"dataTransfer": files})
    member.expect_text("#report", "Imported: 1. Already here: 0. Refused: 1.")
    member.follow("See imported games")
    member.fill(size="9x9")
    member.press("Search")
    member.page.wait_for_url("**/games/?player=&size=9x9&source=imported")
    member.page.locator(".games a").click()
    member.page.once("dialog", lambda dialog: dialog.accept())
    member.press("Delete this game")
    member.expect_text("main", "Nothing is imported yet.")
