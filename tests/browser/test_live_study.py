"""Several people at one study, in browsers. tests/js has each script's own cases."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import expect_dots, expect_moves, open_study, pick, try_moves
from tests.support.studies import new_study, record_of
from tests.support.waiting import eventually

FOUR_MOVES = ";B[aa];W[bb];B[cc];W[dd]"


def editors(visit, count, nodes=FOUR_MOVES, **options):
    """The first owns the study, and presents."""
    people = [visit(**options).as_member() for _ in range(count)]
    link = new_study(people[0].person, nodes, editors=[each.nick for each in people[1:]])
    return [open_study(each, link) for each in people], link


def write_comment(player, text):
    player.press_on(player.page.locator("#edit-comment"))
    player.page.keyboard.type(text)


def test_followers_see_the_presenter_s_board_and_can_wander_and_be_handed_it(visit):
    [teacher], link = editors(visit, 1)
    pupil = open_study(visit(**PHONE).as_guest(), link)
    pupil.expect_text("#presenter", f"You are following {teacher.nick}.")
    teacher.page.locator(".slider").fill("2")
    try_moves(teacher, "ee")
    teacher.press("Arrow")
    pick(teacher, "aa", "ee")
    expect(pupil.on_board(".mark.arrow")).to_be_attached()
    expect_dots(pupil, 3)

    try_moves(pupil, "ff")
    teacher.press("First position")
    expect_moves(teacher, "1 1·1", "2 2·2", "3 3·3", "3 5·5", "4 4·4")
    expect_dots(pupil, 4)
    pupil.press("Follow")
    expect_dots(pupil, 0)

    teacher.page.click("#people summary")
    teacher.press(f"Hand over to {pupil.nick}")
    pupil.expect_text("#presenter", "You are presenting.")
    try_moves(pupil, "ii")
    expect(teacher.dot("ii")).to_be_attached()
    teacher.press("Present")
    teacher.follow("New chapter")
    teacher.fill(size="7")
    teacher.press("Add an empty board")
    expect(pupil.page.locator("#chapters [aria-current]")).to_have_text("Chapter 2")


def test_an_editor_who_stops_following_writes_and_leaves_has_it_saved(visit):
    (owner, editor), link = editors(visit, 2)
    editor.expect_text("#presenter", "You are following")
    editor.page.locator(".slider").fill("1")
    write_comment(editor, "Too near the edge")
    owner.press("Previous move")
    editor.page.keyboard.type(", I think")
    editor.page.goto("/about/")
    eventually(lambda: "B[aa]C[Too near the edge, I think]" in record_of(owner.person, link))


def test_work_under_a_removed_move_is_reported_and_can_be_put_back(visit):
    (remover, online, offline), link = editors(visit, 3)
    online.expect_text("#presenter", "You are following")
    offline.expect_text("#presenter", "You are following")
    offline.page.context.set_offline(True)
    try_moves(offline, "hh")
    write_comment(offline, "Mine")
    offline.expect_text("#save-status", "Edits not yet sent: ")
    try_moves(online, "gg")
    expect(remover.page.locator("#moves button")).to_have_count(5)
    remover.page.locator(".slider").fill("3")
    remover.press("Remove from here")
    online.expect_text("#lost-work", "Someone has removed a line that held your work.")
    offline.page.context.set_offline(False)
    offline.expect_text("#lost-work", "Mine")
    for each in (remover, online, offline):
        expect_moves(each, "1 1·1", "2 2·2")

    online.press("Put it back")
    expect(offline.page.locator("#moves button")).to_have_count(5)
    offline.press("Put it back")
    for each in (remover, online, offline):
        expect_moves(each, "1 1·1", "2 2·2", "3 3·3", "4 4·4", "5 7·7", "5 8·8")
        expect(each.page.locator("#lost-work")).to_be_hidden()
    eventually(lambda: "W[dd](;B[gg])(;B[hh]C[Mine])" in record_of(remover.person, link))


def test_move_12_of_a_game_from_paper_is_corrected_at_move_40(visit):
    points = [column + row for row in "acegi" for column in "abcdefghi"][:40]
    nodes = "".join(f";{'BW'[at % 2]}[{point}]" for at, point in enumerate(points))
    [typist], link = editors(visit, 1, nodes)
    typist.page.locator(".slider").fill("12")
    typist.press("Correct this move")
    pick(typist, points[29])
    typist.expect_text("#prompt", "no longer fit, and have left gaps: 30.")
    typist.press("Fill the first gap")
    pick(typist, points[11])
    typist.expect_text(".move-number", "30/40")
    swapped = nodes.replace(points[11], "??").replace(points[29], points[11])
    eventually(lambda: swapped.replace("??", points[29]) in record_of(typist.person, link))

    typist.press("Undo")
    typist.press("Undo")
    eventually(lambda: nodes in record_of(typist.person, link))


def test_an_exercise_hides_its_answer_and_checks_the_reader_s_moves(visit):
    [author], link = editors(visit, 1, ";B[aa];W[bb](;B[cc];W[dd];B[ee])(;B[ff]C[Too slow])")
    author.page.locator(".slider").fill("2")
    author.unfold("Exercise")
    author.press("Make it an exercise from here")
    expect(author.page.locator("#exercise-options")).to_be_visible()
    reader = open_study(visit(), link)
    expect_moves(reader, "1 1·1", "2 2·2")
    expect(reader.page.locator("#suggest")).to_be_hidden()
    try_moves(reader, "ff")
    reader.expect_text("#comment-text", "Too slow")
    reader.press("Try again")
    try_moves(reader, "cc")
    reader.expect_text("#prompt", "Right so far.")
    try_moves(reader, "ee")
    reader.expect_text("#prompt", "Solved!")


@pytest.mark.slow
def test_a_game_is_commentated_and_then_gone_over_together(table, visit):
    blue, red = table()
    commentator = visit().as_member()
    commentator.page.goto(blue.page.url)
    commentator.press("Commentate in a study")
    commentator.expect_text("#chapters", "live")
    blue.move("aa")
    expect(commentator.dot("aa")).to_be_attached()
    try_moves(commentator, "ee")
    expect(commentator.on_board(".dot.unplayed")).to_have_attribute("data-point", "ee")
    commentator.send_chat("Or 3·3?")
    commentator.page.locator("#chat button.point").hover()
    expect(commentator.on_board(".spotlight")).to_be_attached()
    assert red.new_tab().page.goto(commentator.page.url).status == 403

    red.move("bb")
    blue.press("Resign")
    blue.press_on(blue.page.locator("#prompt .primary"))
    commentator.expect_text("#game-over", "The game has ended.")
    blue.press("Go over it together")
    red.expect_text("#gone-over", "Join in.")
    red.press("Go over it together")
    red.expect_text("#presenter", f"You are following {blue.nick}.")
    try_moves(red, "cc")
    expect_moves(blue, "1 1·1", "2 2·2", "3 3·3")
