"""Scouts for groups that can be captured, saved, or joined to the edge."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from kropki.board import Board
from kropki.colours import BLUE, RED, Colour
from kropki.grid import Point, PointSet, bits, lowest_bit
from kropki.options import Variant
from kropki.position import Position
from kropki.puzzles.cropping import MAX_SIDE, Window
from kropki.puzzles.fight import Fight
from kropki.puzzles.goals import Goal, GoalKind
from kropki.puzzles.lines import winning_line
from kropki.puzzles.proving import MAX_RIGHT_FIRST_MOVES, has_unclosed_pool
from kropki.puzzles.puzzle import MAX_DEPTH, Puzzle, Theme
from kropki.puzzles.referees.fighting import moves_at
from kropki.puzzles.search import ForcingSearch, Search, Side, TooComplex
from kropki.puzzles.themes import theme_of

_SCOUT_NODES = 300
_MAX_PATHS = 3
"""A group with more ways out is seldom in a fight that is short enough."""
_EDGE_DEPTHS = range(2, 5)
_SAVE_HORIZONS = range(2, 5)
_SAVE_MARGIN = 2
"""A saving move must hold for this many moves more than the goal asks, or it only delays."""


def captures(board: Board, near: PointSet) -> Iterator[tuple[Puzzle, Window]]:
    """Yields the captures of groups that touch `near`, and the rescues of the same groups."""
    for defender, target in _groups(board, near):
        if not (area := _capture_area(board, defender, target)):
            continue
        for margin in (2, 1):
            if window := area.grown(board, margin):
                with suppress(TooComplex):
                    yield from _capture(board, defender, target, window)
                with suppress(TooComplex):
                    yield from _rescue(board, defender, target, window)


def connections(board: Board, near: PointSet) -> Iterator[tuple[Puzzle, Window]]:
    """Yields the ways to the edge of groups that touch `near`."""
    for defender, target in _groups(board, near):
        window = Window.around(target).grown(board, 3, max_side=9)
        if window and (cropped := _crop(board, window, defender, target, BLUE)):
            position, fight = cropped
            with suppress(TooComplex):
                depth = Search(Side.DEFENDER, _SCOUT_NODES).moves_needed(fight, _EDGE_DEPTHS[-1])
                if depth and depth in _EDGE_DEPTHS:
                    goal = Goal(GoalKind.CONNECT, depth, _target_of(fight))
                    yield Puzzle(Theme.EDGE, goal, position), window


def _groups(board: Board, near: PointSet) -> Iterator[tuple[Colour, list[Point]]]:
    for colour in Colour:
        seeds = near & board.live(colour)
        while seeds:
            group = board.grid.flood(lowest_bit(seeds), board.live(colour))
            seeds &= ~group
            paths = list(islice(Fight.on(board, group, colour).paths(), _MAX_PATHS + 1))
            if any(paths) and len(paths) <= _MAX_PATHS:
                yield colour, board.grid.points(group)


def _crop(
    board: Board, window: Window, defender: Colour, target: list[Point], defender_as: Colour
) -> tuple[Position, Fight] | None:
    """Crops a fight with the defender in the given colour, unless that leaves it decided."""
    solver = defender if defender_as is BLUE else defender.opponent
    position = window.crop(board, solver, Variant.OLD_STANDARD)
    marked = position.board.grid.set_of(map(window.to_window, target))
    fight = Fight.on(position.board, marked, defender_as)
    return None if fight.is_connected() or has_unclosed_pool(position) else (position, fight)


def _target_of(fight: Fight) -> tuple[Point, ...]:
    return tuple(fight.grid.points(fight.target))


def _capture_area(board: Board, defender: Colour, target: list[Point]) -> Window | None:
    """The least window that holds the moves and the rings of a capture, if one is found quickly."""
    widest = Window.around(target).grown(board, MAX_SIDE)
    if not widest or not (cropped := _crop(board, widest, defender, target, RED)):
        return None
    position, fight = cropped
    for search in (ForcingSearch(_SCOUT_NODES), Search(Side.ATTACKER, _SCOUT_NODES)):
        with suppress(TooComplex):
            if depth := search.moves_needed(fight, MAX_DEPTH):
                moves = moves_at(position, winning_line(search, fight, depth))
                rings = (dot for move in moves for realm in move.realms for dot in realm.ring)
                return Window.around(map(widest.to_board, (*(move.dot for move in moves), *rings)))
    return None


def _capture(
    board: Board, defender: Colour, target: list[Point], window: Window
) -> Iterator[tuple[Puzzle, Window]]:
    if cropped := _crop(board, window, defender, target, RED):
        position, fight = cropped
        if depth := Search(Side.ATTACKER).moves_needed(fight, MAX_DEPTH):
            goal = Goal(GoalKind.CAPTURE, depth, _target_of(fight))
            puzzle = Puzzle(Theme.CAPTURE, goal, position)
            theme = theme_of(puzzle)
            # One dot with one open way out is no puzzle.
            if depth > 1 or len(target) > 1 or theme is Theme.POOL:
                yield replace(puzzle, theme=theme), window


def _rescue(
    board: Board, defender: Colour, target: list[Point], window: Window
) -> Iterator[tuple[Puzzle, Window]]:
    if not (cropped := _crop(board, window, defender, target, BLUE)):
        return
    position, fight = cropped
    # One step to the edge is too plain a rescue.
    if next(fight.paths()).bit_count() == 1:
        return
    search = Search(Side.ATTACKER, 5 * _SCOUT_NODES)
    saving = fight.free
    for horizon in _SAVE_HORIZONS:
        saving = _saving_moves(search, fight, saving, horizon)
        is_a_choice = fight.grid.beside(fight.target) & fight.free & ~saving
        if (
            0 < saving.bit_count() <= MAX_RIGHT_FIRST_MOVES
            and is_a_choice
            and _saving_moves(search, fight, saving, horizon + _SAVE_MARGIN) == saving
        ):
            goal = Goal(GoalKind.SAVE, 1, _target_of(fight), horizon)
            yield Puzzle(Theme.SAVE, goal, position), window
            return


def _saving_moves(search: Search, fight: Fight, among: PointSet, horizon: int) -> PointSet:
    return sum(
        dot for dot in bits(among) if not search.moves_needed(fight.after_defence(dot), horizon)
    )
