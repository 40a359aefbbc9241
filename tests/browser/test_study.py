"""The replay, the study board and the import page. Their logic is tested in tests/js/study-*."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import (
    expect_dots,
    expect_moves,
    open_board,
    pick,
    press_twice,
    try_moves,
)
from tests.support.clients import PASSWORD, fresh_nick

GAME = (
    "(;GM[40]SZ[9]PB[Ala]PW[Ola]TM[60]OT[0]RE[B+R];B[cb]BL[58];W[cc]WL[50]C[too <b>deep</b>]"
    "(;B[bc];W[gg];B[dc];W[gh];B[cd.cbdccdbccb];W[ff];B[aa];W[fh];B[ab];W[eg])(;B[ii]))"
)
# Blue has closed one dot. Red has two in a pool that is not closed.
COUNTED = (
    "(;GM[40]SZ[9]RU[Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,"
    "ScoreTerr=0,InstantWin=0]KM[1.5]RE[W+2.5]AB[cb][bc][dc][ff][gf]AW[cc][fe][ge][ef][hf][fg]"
    ";B[cd.cbdccdbccb];W[gg]TB[]TW[.fegehfggfgeffe])"
)


def test_a_replay_is_stepped_through_and_any_position_has_a_link(visit):
    reader = visit().importing(GAME)
    page = reader.page
    reader.press("First position")
    reader.press("Next capture")
    reader.expect_score(1, 0)
    reader.hover("cb")
    page.mouse.wheel(0, -100)
    expect_dots(reader, 6)
    graph = page.locator("#graph")
    graph.click(position={"x": graph.bounding_box()["width"] * 11 / 12, "y": 40})
    expect_dots(reader, 11)
    page.select_option("#plot", "spent")
    expect(page.locator("#plot-max")).to_contain_text(" s")
    reader.press("Play automatically")
    expect_dots(reader, 12)
    expect(page.locator("[data-step=play]")).to_have_attribute("aria-pressed", "false")

    page.locator(".slider").fill("2")
    expect(page.locator("#comment-text")).to_have_text("too <b>deep</b>")
    expect(page.locator("#seat-red .clock")).to_have_text("0:50")
    reader.press("3 9·9")
    try_moves(reader, "hh")
    friend = visit()
    friend.page.goto(page.input_value("#link"))
    expect_dots(friend, 4)
    expect(friend.on_board(".last", "hh")).to_be_attached()
    friend.press("Share")
    picture = friend.page.get_by_role("link", name="SVG").get_attribute("href")
    assert friend.page.request.get(picture).text().count("h0") == 4 + 2


def test_the_seats_and_the_graph_agree_with_a_counted_result(visit):
    reader = visit().importing(COUNTED)
    reader.expect_score(1, 3.5)
    expect(reader.page.locator("#final-score tr").last).to_have_text("Total13.5")
    reader.expect_text("#plot-value", "Red +2.5")
    reader.press("Previous move")
    reader.expect_score(1, 0)
    reader.expect_text("#plot-value", "Red +0.5")


def test_a_visitor_s_work_outlasts_signing_up_and_becomes_a_shared_study(visit):
    author = visit()
    page = author.page
    page.goto("/games/import/")
    page.fill("#text", GAME)
    author.press("Import")
    author.expect_board()
    page.locator(".slider").fill("6")
    try_moves(author, "ia", "ib")
    pick(author, "cc")
    try_moves(author, "cd")
    author.expect_score(1, 0)
    expect(page.locator("#tools")).to_be_hidden()
    author.press("Edit")
    author.press("Add a comment")
    page.keyboard.type("later ] is fine")
    author.press("Previous move")
    author.follow("Sign up to keep this as a study.")
    author.fill(nick=fresh_nick("Zofia"), password1=PASSWORD, password2=PASSWORD)
    author.submit()
    author.expect_text(".move-number", "8/9")
    page.fill("#study-title", "Mój plan")
    author.press("Make it a study")
    author.expect_text("#chapters", "Mój plan")
    author.expect_text(".move-number", "8/9")

    author.press("Make it the main line")
    author.expect_text("#save-status", "All edits are saved.")
    link = page.url.split("?")[0]
    page.goto("/about/")
    friend = visit()
    friend.page.goto(link)
    friend.expect_text("h1", "Mój plan")
    friend.expect_text("#comment-text", "later ] is fine")
    try_moves(friend, "ee")
    friend.press("Share")
    with friend.page.expect_download() as download:
        friend.press("SGF with my changes")
    text = Path(download.value.path()).read_text()
    assert r"(;B[ia];W[ib];B[cd.cbdccdbccb]C[later \] is fine];W[ee])(;B[cd." in text


@pytest.mark.slow
def test_a_visitor_s_empty_board_becomes_a_study_when_they_sign_up(visit):
    author = open_board(visit())
    try_moves(author, "aa", "bb")
    author.follow("Sign up to keep this as a study.")
    author.fill(nick=fresh_nick("Zofia"), password1=PASSWORD, password2=PASSWORD)
    author.submit()
    author.expect_text("#save-status", "All edits are saved.")
    expect_moves(author, "1 1·1", "2 2·2")


def test_closing_a_tab_warns_of_unsaved_work_and_another_tab_can_restore_it(visit):
    author = visit()
    other = author.new_tab()
    try_moves(open_board(author), "aa", "bb")
    with author.page.expect_event("dialog") as warning:
        author.page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    with author.page.expect_event("close"):
        warning.value.accept()

    other.page.goto("/studies/")
    other.follow("Open its board")
    other.press("Restore them")
    expect_moves(other, "1 1·1", "2 2·2")


def test_an_empty_board_on_a_phone_follows_its_rules_and_counts_a_double_tap_once(visit):
    visitor = visit(**PHONE)
    visitor.page.goto("/studies/")
    visitor.fill(variant="no-territory", size="9")
    visitor.press("Open an empty board")
    visitor.expect_board()
    try_moves(visitor, "cb", "cc", "bc", "gg", "dc", "gh", "cd", "ii", "aa")
    visitor.expect_score(1, 0)
    press_twice(visitor, "Remove from here")
    expect_dots(visitor, 8)
    press_twice(visitor, "STOP", pause_ms=400)
    visitor.expect_text("#moves [aria-current]", "9 STOP")
    # A second STOP would have ended the game.
    try_moves(visitor, "ia")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360


def test_files_can_be_dropped_and_an_import_deleted(visit):
    member = visit().as_member()
    member.page.goto("/games/import/")

    def drop(*contents):
        files = member.page.evaluate_handle(
            """contents => {
              const transfer = new DataTransfer();
              for (const each of contents) {
                const part = typeof each === "number" ? new Uint8Array(each) : each;
                transfer.items.add(new File([part], "game.sgf"));
              }
              return transfer;
            }""",
            list(contents),
        )
        member.page.dispatch_event("#import", "drop", {"dataTransfer": files})

    drop(7 << 20)
    member.expect_text("#too-large", "at most 5 MB")
    drop(GAME, "junk")
    member.expect_text("#report", "Imported: 1. Already here: 0. Refused: 1.")
    member.follow("See imported games")
    member.fill(size="9x9")
    member.press("Search")
    member.page.wait_for_url("**/games/?player=&size=9x9&source=imported")
    member.press_on(member.page.locator(".games a"))
    member.page.once("dialog", lambda dialog: dialog.accept())
    member.press("Delete this game")
    member.expect_text("main", "Nothing is imported yet.")
