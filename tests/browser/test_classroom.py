from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support.school import add_pupils


def test_a_teacher_pairs_the_class_watches_it_and_calls_it_to_a_study(visit):
    teacher = visit().as_member()
    club = teacher.person.post("/clubs/new/", name="4b", kind="class").headers["location"]
    pupils = visit(), visit(**PHONE)
    for pupil, (nick, password) in zip(pupils, add_pupils(teacher.person, club, 2), strict=True):
        pupil.page.goto("/card/")
        pupil.fill(username=nick, password=password)
        pupil.submit()
        pupil.page.wait_for_url(f"**{club}")
    pupils[1].page.goto("/rules/")

    teacher.page.goto(f"{club}boards/")
    teacher.expect_text("#class-boards", "Online, and not playing: 2.")
    teacher.press("Pair the class")
    for pupil in pupils:
        pupil.page.wait_for_url("**/games/*/")
        pupil.expect_board()
    dots = teacher.page.locator(".small-board svg")
    before = dots.inner_html()
    game_id = pupils[0].page.url.split("/")[-2]
    blue = next(each for each in pupils if each.page.locator("#seat-blue .you").count())
    blue.expect_turn()
    if blue is pupils[0]:
        blue.click("cc")
    else:
        blue.tap("cc")
        blue.press("Confirm")
    expect(dots).not_to_have_js_property("innerHTML", before)
    teacher.expect_text(f"[href*='{game_id}']", "Pupil 1")

    study = teacher.person.post(f"{club}studies/new/", title="Drabinka").headers["location"]
    # The second call is to the same study.
    for _ in range(2):
        teacher.page.goto(club)
        teacher.press("Call everyone")
        for pupil in pupils:
            pupil.page.wait_for_url(f"**{study}*")
            pupil.expect_text("#presenter", "You are following")
            pupil.page.goto("/rules/")
            pupil.expect_text("#place", "Your teacher is calling you.")
