"""Positions drawn as text: x is Blue, o is Red, and a full stop is an empty point."""

from kropki import Colour, Game, Options, Point, Variant
from kropki.colours import ByColour
from kropki.notation import read_move
from kropki.position import Position

BLUE, RED = Colour
TERRITORY, NO_TERRITORY, OLD_STANDARD = Variant


def dots_in(diagram, mark):
    rows = [line.split() for line in diagram.strip().splitlines()]
    return tuple(
        Point(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == mark
    )


def position_from(variant, diagram, to_move=BLUE, instant_win=0):
    rows = diagram.strip().splitlines()
    options = Options(variant, len(rows[0].split()), len(rows), instant_win=instant_win)
    set_up = ByColour(dots_in(diagram, "x"), dots_in(diagram, "o"))
    return Position.opening(options, set_up, to_move)


def game_from(variant, diagram, to_move=BLUE, instant_win=0):
    return game_at(position_from(variant, diagram, to_move, instant_win))


def play(game, *moves):
    for move in moves:
        game.play(*read_move(move, TERRITORY))


def orientations(diagram):
    """The eight ways to turn and flip a diagram."""
    rows = [line.split() for line in diagram.strip().splitlines()]
    for _ in range(4):
        rows = [list(row) for row in zip(*rows[::-1], strict=True)]
        for flipped in (rows, rows[::-1]):
            yield "\n".join(" ".join(row) for row in flipped)


def game_at(position):
    game = Game(position.options)
    game._positions = [position]
    return game
