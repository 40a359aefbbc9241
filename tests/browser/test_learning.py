import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE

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
        learner.click(*clicks.split())
        learner.follow("Next")
    learner.press("STOP")
    learner.expect_text("#verdict", "Not quite")
    learner.press("Start again")
    learner.click("ca")
    expect(learner.dot("gf")).to_be_attached()
    learner.press("STOP")
    learner.follow("Next")
    expect(learner.page.locator(".progress .solved")).to_have_count(10)
    learner.press("Play the computer")
    learner.expect_turn()


def test_a_wrong_move_fails_and_the_solution_can_be_shown(visit):
    learner = visit(locale="pl-PL")
    learner.page.goto("/learn/#pointing")
    learner.click("dd")
    learner.expect_text("#verdict", "Niezupełnie")
    learner.press("Pokaż")
    expect(learner.on_board(".realm")).to_have_count(1)
    learner.expect_text("#verdict", "najciaśniejszy brzeg")


@pytest.mark.parametrize(
    ("key", "clicks", "moral"),
    [
        ("pools", "dc", "Red stepped in"),
        ("pointing", "cc dc", "the tightest ring"),
        ("count", "dc", "Two free points"),
    ],
)
def test_any_dot_that_does_the_task_solves_a_lesson(visit, key, clicks, moral):
    learner = visit()
    learner.page.goto(f"/learn/#{key}")
    learner.click(*clicks.split())
    learner.expect_text("#verdict", moral)


def test_the_board_takes_another_try_straight_after_a_wrong_dot(visit):
    learner = visit()
    learner.page.goto("/learn/#capture")
    learner.click("aa")
    learner.expect_text("#verdict", "Not quite")
    learner.click("dd")
    learner.expect_text("#verdict", "A closed ring is a realm")
    expect(learner.dot("aa")).to_have_count(0)


def test_a_wrong_dot_goes_by_itself(visit):
    learner = visit(**PHONE)
    learner.page.goto("/learn/#capture")
    learner.tap("aa")
    learner.press("Confirm")
    learner.expect_text("#verdict", "Not quite")
    expect(learner.dot("aa")).to_have_count(0)


def test_a_turn_whose_verdict_is_lost_can_be_played_again(visit):
    learner = visit()
    learner.page.goto("/learn/#capture")
    learner.page.route("**/learn/", lambda route: route.abort(), times=1)
    learner.click("dd")
    expect(learner.page.locator(".refusal.of-move")).to_be_visible()
    learner.click("dd")
    learner.expect_text("#verdict", "A closed ring is a realm")


def test_the_boards_on_the_rules_page_can_be_played_on(visit):
    reader = visit()
    reader.page.goto("/rules/")
    example = reader.page.locator("[data-example=stop]")
    example.get_by_role("button", name="STOP").click()
    expect(example.locator(".scores b")).to_have_text(["0", "8"])
    example.get_by_role("button", name="Start again").click()
    expect(example.locator(".scores b")).to_have_text(["1", "0"])
