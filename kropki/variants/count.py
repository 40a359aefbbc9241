"""The count that ends a territory game by agreement (T6)."""

from typing import NamedTuple

from kropki.board import Board, Realm
from kropki.colours import BLUE, RED, ByColour, Colour, Score
from kropki.grid import PointSet
from kropki.pools import all_pools, pools_holding
from kropki.rings import minimal_rings


class Count(NamedTuple):
    pools: tuple[Realm, ...]
    """Each pool, drawn as the realm that it is scored as."""
    score: Score
    pool_points: ByColour[int]
    """The free points in each player's pools."""
    neutral_points: int
    lead: int
    """Blue's final lead, with the captives, the pool points and the rounding."""

    @property
    def totals(self) -> ByColour[int]:
        """Each player's score plus half of their pool points. They differ by exactly `lead`.

        Halves are dropped, except one that the rounding of the lead gave to its owner.
        """
        blue = self.score.blue + self.pool_points.blue // 2
        red = self.score.red + self.pool_points.red // 2
        return ByColour(max(blue, red + self.lead), max(red, blue - self.lead))


def count(board: Board, to_move: Colour) -> Count:
    walls = ByColour(_safe_walls(board, BLUE), _safe_walls(board, RED))
    pools = ByColour(all_pools(board.grid, walls.blue), all_pools(board.grid, walls.red))
    score = board.score_holding(
        ByColour(
            blue=board.held.blue & ~pools.red | pools.blue,
            red=board.held.red & ~pools.blue | pools.red,
        )
    )
    free = board.free
    pool_points = ByColour((pools.blue & free).bit_count(), (pools.red & free).bit_count())
    neutral_points = free.bit_count() - sum(pool_points)
    first_to_run_out = to_move if neutral_points % 2 == 0 else to_move.opponent
    half, odd = divmod(pool_points.blue - pool_points.red, 2)
    lead = score.lead + half + (odd if first_to_run_out is RED else 0)
    outlines = tuple(
        Realm(colour, ring)
        for colour in Colour
        for ring in minimal_rings(
            board.grid, pools_holding(board.grid, walls.of(colour), pools.of(colour) & ~board.dead)
        )
    )
    return Count(outlines, score, pool_points, neutral_points, lead)


def _safe_walls(board: Board, colour: Colour) -> PointSet:
    """Returns a player's live dots that lie in no enemy pool."""
    return board.live(colour) & ~all_pools(board.grid, board.live(colour.opponent))
