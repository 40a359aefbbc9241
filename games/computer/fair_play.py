"""Keeps the computer's advice out of running games, as docs/contributors/computer.md describes."""

from collections.abc import Iterator, Sequence
from itertools import chain

from django.db.models import F, Q
from django.db.models.functions import Abs, Length

from games.history.trees import tree_of
from games.models import Game, Seat
from games.models.game import GameQuerySet
from games.play import state_cache
from games.play.events import effective_turns, load_events
from kropki import matching
from kropki.board import Board
from kropki.grid import Grid, Point
from kropki.matching import IDENTITY, Layout, Placement
from kropki.notation import read_point
from kropki.sentences import Sentence, gettext_noop
from kropki.tree import Tree
from runtime.errors import Refusal

MIN_GUARDED_MOVES = 6
"""A shorter game is in an opening that many others share."""
MIN_DISTINCT_MOVES = 10
"""With fewer moves, unrelated games often hold nearly the same shape somewhere on the board."""
MIN_UNIQUE_MOVES = 20
"""With fewer moves, a long game may well have passed through the same opening."""
MOVES_PER_DIFFERENCE = 3
MAX_DIFFERENCES = 12
MAX_CORRESPONDENCE_GAMES_COMPARED = 300
"""Of other people's correspondence games, since each has to be replayed."""
MIN_SHARE_PLAYED_FIRST = 0.8
"""Whoever copies their own game can be first with their own dots, which are half of all."""


class AdviceRefused(Refusal):
    """The computer will not, or cannot, give advice just now."""


class GameInProgress(AdviceRefused):
    text = gettext_noop("This position is from a game in progress.")


def check_not_seated(user_id: int | None) -> None:
    """Refuses advice to a user who has a live game against a person."""
    if user_id and Game.objects.live_against_people(user_id).exists():
        text = gettext_noop(
            "The computer gives no advice until your live games against people are over."
        )
        raise AdviceRefused(Sentence(text))


def check_position(user_id: int | None, board: Board, source: Game | None = None) -> None:
    """Refuses advice on a position that is close to that of a running game.

    `source` is the game that the position is said to come from.
    """
    layout = Layout.of(board)
    if source and not (source.ended_at and layout in _main_line(tree_of(source))):
        source = None
    _check(user_id, board.grid, [layout], source)


def check_record(user_id: int | None, game: Game, tree: Tree) -> None:
    """Refuses to review a game if any position of its main line is close to a running game's.

    The whole line counts, since a copy may be padded with further moves.
    """
    _check(user_id, tree.opening.board.grid, _main_line(tree), game)


def _check(user_id: int | None, grid: Grid, line: Sequence[Layout], source: Game | None) -> None:
    sizes = [layout.size for layout in line]
    games = _guarded_games(user_id, grid, min(sizes), max(sizes))
    if source:
        stored_at = source.imported.imported_at if source.is_imported else source.ended_at
        games = games.filter(started_at__lte=stored_at)
    correspondence = games.by_correspondence()
    own = correspondence.filter(seats__user=user_id) if user_id else ()
    nearest = correspondence.order_by(Abs(F("dots") - sizes[-1]))
    for game in chain(games.live(), own, nearest[:MAX_CORRESPONDENCE_GAMES_COMPARED]):
        placements = list(_placements(game, grid, line, sizes))
        if placements and not (source and _was_played_first(source, game, placements)):
            raise GameInProgress


def _guarded_games(user_id: int | None, grid: Grid, fewest: int, most: int) -> GameQuerySet:
    """Returns the running games that a position of `fewest` to `most` dots could be close to."""
    sides = grid.width, grid.height
    same_size = Q(width=sides[0], height=sides[1]) | Q(width=sides[1], height=sides[0])
    guarded = Q(moves__gte=MIN_GUARDED_MOVES)
    if user_id:
        own = Seat.objects.filter(user=user_id, ended_at=None).values("game")
        guarded |= same_size & Q(moves__gte=1, pk__in=own)
    dots = F("moves") + (Length("blue_set_up") + Length("red_set_up")) / 2
    games = Game.objects.running().alias(dots=dots)
    return games.filter(guarded, dots__range=(fewest - MAX_DIFFERENCES, most + MAX_DIFFERENCES))


def _placements(
    game: Game, grid: Grid, line: Sequence[Layout], sizes: Sequence[int]
) -> Iterator[Placement]:
    """Yields each placement that maps a running game's position close to one in `line`."""
    tolerance = min(game.moves // MOVES_PER_DIFFERENCE, MAX_DIFFERENCES)
    size = game.moves + (len(game.blue_set_up) + len(game.red_set_up)) // 2
    indexes = range(len(line)) if game.moves >= MIN_UNIQUE_MOVES else [len(line) - 1]
    near = [line[index] for index in indexes if abs(sizes[index] - size) <= tolerance]
    if not near:
        return
    board = state_cache.state_of(game).position.board
    dots = matching.dots_of(board)
    for placement in matching.matches(dots, near, tolerance):
        if game.moves >= MIN_DISTINCT_MOVES or placement.is_unshifted(board.grid, grid):
            yield placement
    if MIN_GUARDED_MOVES <= game.moves < MIN_DISTINCT_MOVES:
        yield from matching.matches(dots, near, tolerance=1)


def _was_played_first(source: Game, running: Game, placements: Sequence[Placement]) -> bool:
    """Whether the finished game had the shared dots first, so that the running one is the copy."""
    if source.is_imported:
        return False
    originals = {IDENTITY.place_of(*dot): at for dot, at in _times_of_dots(source).items()}
    copies = _times_of_dots(running)
    for placement in placements:
        places = ((placement.place_of(*dot), at) for dot, at in copies.items())
        firsts = [originals[place] < at for place, at in places if place in originals]
        if firsts and sum(firsts) >= MIN_SHARE_PLAYED_FIRST * len(firsts):
            return True
    return False


def _times_of_dots(game: Game) -> dict[Point, int]:
    turns = effective_turns(load_events(game.pk, 0, game.seq))
    return {read_point(turn["dot"]): turn["at"] for turn in turns if turn["kind"] == "move"}


def _main_line(tree: Tree) -> list[Layout]:
    position = tree.opening
    line = [Layout.of(position.board)]
    for index in tree.main_line():
        if change := tree.steps[index].change:
            position = position.after(change)
            line.append(Layout.of(position.board))
    return line
