"""Moves that look like a beginner's. The computer would be slower, and some platforms lack it."""

from random import Random

from kropki import Colour, Point
from kropki.grid import bits
from kropki.pools import all_pools, pools_holding
from kropki.position import Position
from kropki.variants.hints import cut_points

_COMFORTABLE_LEAD = 3


def choose(position: Position, last: Point | None, alertness: float, random: Random) -> Point:
    """Captures if it can, parries a capture with the chance `alertness`, or else presses on."""
    board, grid = position.board, position.board.grid
    own, enemy = board.live(position.to_move), board.live(position.to_move.opponent)
    safe = board.free & ~all_pools(grid, enemy) or board.free
    near = grid.around(grid.around(grid.bit(last or Point(grid.width // 2, grid.height // 2))))
    links, cuts = cut_points(grid, own), cut_points(grid, enemy)
    threats = [(own, enemy, links)]
    lead = board.score.lead if position.to_move is Colour.BLUE else -board.score.lead
    # Whoever is well ahead grows careless, or the first lost ladder would decide every game.
    if lead < _COMFORTABLE_LEAD and random.random() < alertness:
        threats.append((enemy, own, cuts))
    for walls, prey, points in threats:
        for point in bits(points & safe & near):
            if any(pool & prey for pool in pools_holding(grid, walls | point, grid.beside(point))):
                return grid.first(point)
    contact = (grid.beside(enemy), 3), (grid.around(own), 2), (grid.beside(own), -1)
    weights = *contact, (links, 1), (cuts, 1)

    def merit(point: int) -> float:
        return sum(weight for area, weight in weights if area & point) + 3 * random.random()

    # Now and then a new fight begins elsewhere.
    region = near if random.random() > 0.04 else grid.all & ~grid.around(own | enemy | grid.edge)
    return grid.first(max(bits(safe & region & ~grid.edge or safe), key=merit))
