import re

import pytest
from playwright.sync_api import expect

from kropki.notation import write_point
from kropki.puzzles import Theme, hint, shipped_puzzles, write_turn
from tests.browser.player import PHONE
from tests.support.puzzles import TWO_MOVES, add_to_site


@pytest.fixture
def solver_at(visit, server):
    def open_puzzle(problem, solver=None):
        solver = solver or visit()
        solver.page.goto(server.backstage(add_to_site, problem))
        solver.expect_board()
        return solver

    return open_puzzle


def standing(solver, name):
    return solver.page.locator(f"[data-standing={name}]")


def test_a_visitor_solves_one_studies_it_and_goes_on(solver_at):
    solver = solver_at(TWO_MOVES)
    solver.page.mouse.dblclick(*solver.place_of("dc"))
    expect(solver.dot("cd")).to_be_attached()
    solver.expect_text("#moves-left", "Moves left: 1")
    solver.click("dd")
    solver.expect_text("#verdict", "Solved!")
    expect(standing(solver, "streak")).to_have_text("1")
    expect(standing(solver, "capture")).to_contain_text("1 of ")
    solver.expect_text("#rating-change", "+")
    solver.follow("Study board")
    solver.expect_score(2, 0)
    solver.page.go_back()
    solver.expect_text("#stakes", "not rated")
    solver.follow("Next puzzle")
    expect(solver.page).to_have_url(re.compile(rf"/puzzles/(?!{TWO_MOVES.id})\w+/$"))


def test_a_mistake_is_refuted_on_a_phone_and_a_hint_leads_on(solver_at, visit):
    solver = solver_at(TWO_MOVES, visit(**PHONE))
    solver.tap("gg")
    solver.press("Confirm")
    expect(solver.on_board(".dot.red", "dc")).to_be_attached()
    solver.expect_text("#verdict", "does not reach the goal")
    expect(solver.button("Try again")).to_be_in_viewport(ratio=0.9)
    expect(standing(solver, "missed")).to_have_text("1")
    solver.press("Try again")
    expect(solver.dot("gg")).to_have_count(0)
    solver.press("Hint")
    expect(solver.on_board("circle.hinted")).to_be_attached()
    solver.press("Show me")
    expect(solver.on_board(".realm")).to_be_attached()
    solver.expect_text("#about-puzzle", "Capture")


def test_confirm_is_in_view_on_a_phone_under_the_longest_goal(solver_at, visit):
    problem = next(each for each in shipped_puzzles() if each.theme is Theme.CLOSE)
    solver = solver_at(problem, visit(**PHONE, locale="uk-UA"))
    solver.tap(write_point(hint(problem).dot))
    expect(solver.button("Підтвердити")).to_be_in_viewport(ratio=1)


def test_the_keyboard_and_a_screen_reader_are_enough(solver_at):
    solver = solver_at(TWO_MOVES)
    solver.expect_text("#marked-group", "column 3, row 3: triangle")
    solver.button("Hint").press("Enter")
    solver.expect_text(".announcements", "column 4, row 3")
    for key in ("Shift+ArrowDown", "Enter"):
        solver.page.locator("#board").press(key)
    expect(solver.button("Try again")).to_be_enabled()
    solver.page.keyboard.press("Tab")
    solver.page.keyboard.press("Enter")
    expect(solver.page.locator("#board")).to_be_focused()


def test_a_move_whose_verdict_is_lost_can_be_played_again(solver_at):
    solver = solver_at(TWO_MOVES)
    solver.page.route("**/answer/", lambda route: route.abort(), times=1)
    solver.click("dc")
    solver.expect_text(".refusal.of-move", "did not answer")
    solver.click("dc")
    solver.expect_text("#verdict", "Right")


def test_stop_is_an_answer(solver_at):
    stops = (each for each in shipped_puzzles() if each.theme is Theme.STOP)
    problem = next(each for each in stops if write_turn(hint(each)) == "stop")
    solver, board = solver_at(problem), problem.position.board
    solver.click(write_point(board.grid.first(board.free)))
    solver.expect_text("#verdict", "STOP was already safe")
    solver.press("Try again")
    solver.press("STOP")
    solver.expect_text("#verdict", "Solved. It will wait")


@pytest.mark.parametrize(
    ("is_safe", "words"), [(True, "STOP was already safe"), (False, "marked move makes STOP safe")]
)
def test_a_shown_solution_says_whether_stop_needed_a_move(solver_at, is_safe, words):
    stops = (each for each in shipped_puzzles() if each.theme is Theme.STOP)
    solver = solver_at(next(e for e in stops if (write_turn(hint(e)) == "stop") is is_safe))
    solver.press("Show me")
    solver.expect_text("#verdict", words)
    expect(solver.on_board("circle.hinted")).to_have_count(0 if is_safe else 1)
    expect(solver.button("STOP")).to_be_disabled()


def test_a_hint_and_a_verdict_say_that_rings_must_be_picked(solver_at):
    problem = next(each for each in shipped_puzzles() if each.theme is Theme.CLOSE)
    solver = solver_at(problem)
    solver.press("Hint")
    solver.expect_text("#verdict", "Pick the red dots in the marked rings")
    solver.click(write_point(hint(problem).dot))
    solver.expect_text("#verdict", "That closed no ring")
    expect(solver.on_board(".hinted")).to_have_count(0)


def test_a_ring_can_be_chosen_by_one_who_prefers_to_close_everything(solver_at, visit):
    problem = next(each for each in shipped_puzzles() if each.theme is Theme.CLOSE)
    solver, move = solver_at(problem, visit().choose(closing="all")), hint(problem)
    for ring in move.own_rings:
        # A ring cannot begin at the free point, where a click would be the move.
        start = next(index for index, dot in enumerate(ring) if dot != move.dot)
        solver.click(*map(write_point, [*ring[start:], *ring[: start + 1]]))
    solver.click(write_point(move.dot))
    solver.expect_text("#verdict", "Solved!")
