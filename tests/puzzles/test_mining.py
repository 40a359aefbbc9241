"""From games to puzzles."""

from itertools import islice
from random import Random

from kropki import Point
from kropki.computer.thought import Candidate, Thought
from kropki.notation import write_point
from kropki.puzzles import self_play
from kropki.puzzles.cropping import Window
from kropki.puzzles.judging import hint, solution
from kropki.puzzles.mining import mine, positions_of
from kropki.puzzles.puzzle import Theme
from kropki.sgf.record import read
from tests.puzzles.examples import LADDER
from tests.puzzles.reference import free_points, reaches_goal
from tests.support.diagrams import BLUE, OLD_STANDARD, position_from
from tests.support.random_games import random_game


def game_around(puzzle, moves):
    """A record on a large board, in which the puzzle arises with the colours swapped."""
    board = puzzle.position.board

    def written(point):
        return f"[{write_point(Point(point.x + 4, point.y + 8))}]"

    last = puzzle.goal.target[0]
    red, blue = (board.grid.points(dots & ~board.grid.bit(last)) for dots in board.dots)
    dots = [last, *(move.dot for move in solution(puzzle)[:moves])]
    nodes = "".join(f";{'BW'[index % 2]}{written(dot)}" for index, dot in enumerate(dots))
    set_up = f"AB{''.join(map(written, blue))}AW{''.join(map(written, red))}"
    [record] = read(f"(;GM[40]SZ[15]{set_up}{nodes})")
    return positions_of(record.tree)


def random_games(count):
    for seed in range(count):
        opening, history = random_game(OLD_STANDARD, seed)
        yield [opening, *(position for _, position in history)]


def test_one_fight_gives_one_cropped_puzzle_at_its_deepest():
    [puzzle] = mine([game_around(LADDER, moves=6)])
    assert (puzzle.theme, puzzle.depth, puzzle.position.to_move) == (Theme.LADDER, 5, BLUE)
    assert puzzle.position.options.width <= 11


def test_mined_puzzles_hold_under_the_rules_engine():
    puzzles = list(mine(random_games(6)))
    assert len(puzzles) >= 3
    assert all(reaches_goal(puzzle, hint(puzzle)) for puzzle in puzzles)


def test_a_game_that_is_mined_again_gives_nothing_new():
    game = game_around(LADDER, moves=6)
    found = [puzzle.id for puzzle in mine([game, game])]
    assert len(found) == 1
    assert list(mine([game], known=found)) == []


def test_a_window_stops_short_of_a_realm():
    position = position_from(
        OLD_STANDARD,
        """
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . x .
        . . . o . . . x o x
        . . . . . . . . . .
        . . . . . . . . . .
    """,
    )
    board = position.after(position.judge_move(BLUE, Point(8, 4))).board
    assert Window.around([Point(3, 3)]).grown(board, margin=9) == Window(0, 0, 7, 5)
    assert Window.around([Point(9, 3)]).grown(board, margin=9) is None


def test_self_play_repeats_its_games_for_a_seed(monkeypatch):
    # The real search takes long to compile, and has tests of its own.
    def think(position, recent, *, level, seconds, seed):
        move = position.judge_move(position.to_move, Random(seed).choice(free_points(position)))
        return Thought((Candidate(move, 0.5, 0),), wants_count=False, resigns=len(recent) == 30)

    monkeypatch.setattr(self_play, "think", think)
    first, second = islice(self_play.self_play_games(seed=1), 2)
    assert len(first) == 31
    assert first == next(self_play.self_play_games(seed=1)) != second
