"""The tutorial and the rules. Their logic is tested in tests/js/learning.test.js."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.studying import pick

# What each step's words ask for, as clicks.
STEPS = {
    "Dots": "aa",
    "Your first capture": "dd",
    "Several at once": "dc",
    "The edge": "da",
    "Taking it back": "ed",
    "Pools": "dd",
    "Choosing a realm": "cc dd",
    "Drawing a ring": "db ec ed de cd cc db ed",
    "The count": "ec",
}


def test_the_tutorial_from_its_first_step_to_a_game(visit):
    learner = visit()
    learner.page.goto("/")
    learner.follow("Learn in five minutes")
    for title, clicks in STEPS.items():
        learner.expect_text("#lesson h2", title)
        pick(learner, *clicks.split())
        learner.follow("Next")
    learner.expect_text("#lesson h2", "STOP")
    pick(learner, "ca")
    expect(learner.dot("gf")).to_be_attached()
    learner.press("STOP")
    learner.follow("Next")
    expect(learner.page.locator(".progress .solved")).to_have_count(10)
    learner.press("Play the computer")
    learner.expect_turn()


def test_a_wrong_move_fails_on_a_phone_and_the_solution_can_be_shown(visit):
    learner = visit(**PHONE, locale="pl-PL")
    learner.page.goto("/learn/#pointing")
    learner.tap("dd")
    learner.press("Potwierdź")
    learner.expect_text("#verdict", "Niezupełnie")
    learner.press("Pokaż")
    expect(learner.on_board(".realm")).to_have_count(1)
    learner.expect_text("#verdict", "najciaśniejszy brzeg")


def test_the_boards_on_the_rules_page_can_be_played_on(visit):
    reader = visit()
    reader.page.goto("/rules/")
    example = reader.page.locator("[data-example=stop]")
    example.get_by_role("button", name="STOP").click()
    expect(example.locator(".scores b")).to_have_text(["0", "8"])
    example.get_by_role("button", name="Start again").click()
    expect(example.locator(".scores b")).to_have_text(["1", "0"])
