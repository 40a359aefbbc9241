"""The page of a puzzle. Its logic is tested in tests/js/puzzles.test.js."""

import re

import pytest
from playwright.sync_api import expect

from kropki.notation import write_point
from kropki.puzzles.judging import hint
from kropki.puzzles.puzzle import Theme
from tests.browser.player import PHONE
from tests.browser.studying import pick
from tests.puzzles.shipped import shipped_puzzles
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
    pick(solver, "dd")
    solver.expect_text("#verdict", "Solved!")
    expect(standing(solver, "streak")).to_have_text("1")
    expect(standing(solver, "capture")).to_contain_text("1 of ")
    solver.expect_text("#rating-change", "+")
    solver.follow("Study board")
    solver.expect_score(2, 0)
    solver.press("First position")
    solver.expect_text("#marks-text", "column 3, row 3: triangle")
    solver.page.go_back()
    solver.expect_text("#stakes", "not rated")
    solver.follow("Next puzzle")
    expect(solver.page).to_have_url(re.compile(rf"/puzzles/(?!{TWO_MOVES.id})\w+/$"))


def test_a_mistake_is_refuted_on_a_phone_and_the_keyboard_leads_on(solver_at, visit):
    solver = solver_at(TWO_MOVES, visit(**PHONE))
    solver.tap("gg")
    solver.press("Confirm")
    expect(solver.on_board(".dot.red", "dc")).to_be_attached()
    solver.expect_text("#verdict", "does not reach the goal")
    expect(solver.button("Try again")).to_be_in_viewport(ratio=0.9)
    expect(standing(solver, "missed")).to_have_text("1")

    expect(solver.button("Try again")).to_be_enabled()
    solver.page.focus("#board")
    solver.page.keyboard.press("Tab")
    solver.page.keyboard.press("Enter")
    expect(solver.page.locator("#board")).to_be_focused()
    expect(solver.dot("gg")).to_have_count(0)
    solver.press("Hint")
    expect(solver.on_board("circle.hinted", "dc")).to_be_attached()
    solver.press("Show me")
    expect(solver.on_board(".realm")).to_be_attached()
    solver.expect_text("#about-puzzle", "Capture")


def test_rings_are_drawn_on_a_phone_with_confirm_in_view_under_the_longest_goal(solver_at, visit):
    problem = next(each for each in shipped_puzzles() if each.theme is Theme.CLOSE)
    solver, move = solver_at(problem, visit(**PHONE, locale="uk-UA")), hint(problem)
    solver.tap(write_point(move.dot))
    expect(solver.button("Підтвердити")).to_be_in_viewport(ratio=1)
    solver.page.keyboard.press("Escape")

    for ring in move.own_rings:
        # A ring cannot begin at the free point, where a click would be the move.
        start = next(index for index, dot in enumerate(ring) if dot != move.dot)
        pick(solver, *map(write_point, [*ring[start:], *ring[: start + 1]]))
    pick(solver, write_point(move.dot))
    expect(standing(solver, "streak")).to_have_text("1")
