"""Homework from the teacher's form to the teacher's table."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import expect_dots, try_moves
from tests.support.studies import new_class_study, send


def test_a_pupil_goes_straight_to_an_exercise_and_the_teacher_sees_it_done(visit, server):
    teacher, pupil = visit().as_member(), visit(**PHONE).as_member()
    link = server.backstage(new_class_study, teacher.nick, pupil.nick, ";B[cc];W[dd];B[ee]")
    send(teacher.person, link, "exercise", node="0")
    teacher.page.goto(link)
    teacher.follow("Klasa 4b")
    teacher.page.goto(homework := f"{teacher.page.url}homework/")
    teacher.follow("Exercises")
    teacher.press("Set homework")
    teacher.expect_text(".homework-table", "Not begun")

    pupil.page.goto(homework)
    pupil.press("Solve")
    pupil.expect_board()
    try_moves(pupil, "cc")
    expect_dots(pupil, 2)
    try_moves(pupil, "ee")
    pupil.expect_text("#homework-note", "Your homework is done!")
    teacher.page.reload()
    expect(teacher.page.locator(".homework-table td")).to_have_text("Done")
