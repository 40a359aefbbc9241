"""Work on a study board is neither lost nor saved twice."""

from string import ascii_letters

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import (
    expect_dots,
    open_board,
    press_twice,
    try_moves,
    warns_on_closing,
    write_comment,
)
from tests.support.clients import PASSWORD, fresh_nick
from tests.support.proxy import Proxy

THREE_MOVES = "size=9&line=Baa,Wbb,Bcc"


@pytest.fixture
def slow_proxy(server):
    with Proxy(server, delay=0.15) as proxy:
        yield proxy


@pytest.fixture
def member(visit):
    return visit().as_member()


def studies_of(player, server):
    return player.page.request.get(f"{server.url}/studies/").text().count('class="about"')


def lose_next_answer(page):
    def drop(route):
        route.fetch()
        route.abort()

    page.route("**/studies/save/", drop, times=1)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_second_press_removes_and_stops_nothing_more(visit, slow_proxy, device):
    author = open_board(visit(slow_proxy.url, **device), f"variant=no-territory&{THREE_MOVES}")
    press_twice(author, "Remove from here")
    expect_dots(author, 2)
    press_twice(author, "STOP", pause_ms=400)
    expect(author.page.locator("#stop")).to_be_enabled()
    author.page.wait_for_load_state("networkidle")
    expect(author.page.locator("#moves button")).to_have_text(["1 1·1", "2 2·2", "3 STOP"])


def test_every_edit_can_be_undone_and_redone(visit, slow_proxy):
    author = open_board(visit(slow_proxy.url), f"{THREE_MOVES}")
    page = author.page
    author.press("Previous move")
    author.press("Remove from here")
    expect_dots(author, 1)
    page.keyboard.press("Control+z")
    expect_dots(author, 2)

    try_moves(author, "dd")
    author.press("Make it the main line")
    write_comment(author, "Better")
    author.press("Discard changes")
    expect_dots(author, 0)
    states = []
    for _ in range(4):
        states.append(page.locator("#moves, #comment-text").all_text_contents())
        author.press("Undo")
    assert states == [
        ["", ""],
        ["Better", "1 1·12 2·23 4·43 3·3"],
        ["", "1 1·12 2·23 4·43 3·3"],
        ["", "1 1·12 2·23 3·33 4·4"],
    ]
    expect(page.locator("#undo")).to_be_disabled()
    for state in reversed(states):
        author.press("Redo")
        expect(page.locator("#moves, #comment-text")).to_have_text(state)


def test_closing_a_tab_warns_of_unsaved_work_and_another_tab_can_restore_it(visit, slow_proxy):
    author = open_board(visit(slow_proxy.url))
    other = author.in_another_tab()
    try_moves(author, "aa", "bb")
    assert warns_on_closing(author)
    other.page.reload()
    other.press("Restore them")
    other.press("Last position")
    expect_dots(other, 2)


def test_there_is_no_warning_when_nothing_would_be_lost(member):
    def tab():
        return open_board(member.new_tab(), THREE_MOVES)

    reader = tab()
    reader.press("Previous move")
    assert not warns_on_closing(reader)

    undoing = tab()
    try_moves(undoing, "dd")
    undoing.press("Undo")
    assert not warns_on_closing(undoing)

    author, dialogs = tab(), []
    author.page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    try_moves(author, "dd")
    author.follow("Community")
    author.page.go_back()
    expect_dots(author, 4)
    author.press("Save")
    author.page.wait_for_url("**/studies/*/")
    try_moves(author, "ee")
    author.press("Save")
    author.expect_text("#save-status", "Saved.")
    with author.page.expect_event("close"):
        author.page.close(run_before_unload=True)
    assert dialogs == []
    expect(tab().page.locator("#backup")).to_be_hidden()


@pytest.mark.parametrize("pause_ms", [150, 1000])
def test_save_pressed_twice_saves_once(member, server, slow_proxy, pause_ms):
    page = member.page
    page.goto(f"{slow_proxy.url}/studies/new/?{THREE_MOVES}")
    member.expect_board()
    press_twice(member, "Save", pause_ms)
    page.wait_for_url("**/studies/*/")
    member.expect_board()
    page.evaluate("scrollTo(0, 0)")
    try_moves(member, "dd")
    press_twice(member, "Save", pause_ms)
    member.expect_text("#save-status", "Saved.")
    expect(page.locator("#save-form")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#save-error")).to_be_hidden()
    assert studies_of(member, server) == 1
    assert 'data-revision="2"' in page.request.get(page.url).text()


def test_a_save_whose_answer_is_lost_can_be_tried_again_with_more_changes(member, server):
    page = open_board(member, THREE_MOVES).page

    def save_twice_with_a_move_between(point):
        lose_next_answer(page)
        member.press("Save")
        member.expect_text("#save-error", "did not answer")
        try_moves(member, point)
        member.press("Save")

    save_twice_with_a_move_between("dd")
    page.wait_for_url("**/studies/*/")
    expect_dots(member, 4)
    try_moves(member, "ee")
    save_twice_with_a_move_between("ff")
    member.expect_text("#save-status", "Saved.")
    record = page.request.get(page.get_by_role("link", name="SGF").get_attribute("href")).text()
    assert ";W[dd];B[ee];W[ff])" in record
    assert studies_of(member, server) == 1


@pytest.mark.parametrize("way", ["Log in", "Sign up to save this as a study."])
def test_a_line_of_900_moves_outlasts_logging_in_and_signing_up(visit, member, way):
    points = [column + row for row in ascii_letters[:30] for column in ascii_letters[:30]]
    line = ",".join("BW"[number % 2] + point for number, point in enumerate(points))
    visitor = open_board(visit(), f"size=39x32&line={line}")
    visitor.press("Previous move")
    visitor.follow(way)
    if way == "Log in":
        visitor.fill(username=member.nick, password=PASSWORD)
    else:
        visitor.fill(nick=fresh_nick("Zofia"), password1=PASSWORD, password2=PASSWORD)
    visitor.page.locator("main button.primary").click()
    expect(visitor.page.locator(".account .nick")).to_be_visible()
    expect_dots(visitor, 899)
    visitor.press("Last position")
    expect_dots(visitor, 900)
