"""Seeded games that are crowded enough for captures, recaptures and pools."""

from random import Random

from kropki import Colour, Options, Start, Variant
from kropki.errors import IllegalMove
from kropki.position import Position
from kropki.rings import are_neighbours
from kropki.starts import set_up
from kropki.variants.hints import hints

_STARTS = Start.EMPTY, Start.CROSS, Start.FOUR_CROSSES


def random_game(variant, seed):
    """The opening position, and each turn with the position that it leads to."""
    random = Random(seed)
    options = Options(variant, random.randint(7, 11), random.randint(7, 11), random.choice(_STARTS))
    opening = position = Position.opening(options, set_up(options, random), options.first_to_move)
    history = []
    stop_at = random.randint(15, 90) if variant is Variant.NO_TERRITORY else None
    besieger = random.choice([None, *Colour])
    while not position.result:
        if len(history) == stop_at:
            turn = position.judge_stop(random.choice([position.to_move, position.to_move.opponent]))
        else:
            turn = _random_move(position, random, besieger)
        position = position.after(turn)
        history.append((turn, position))
    return opening, history


def _random_move(position, random, besieger):
    board, mover = position.board, position.to_move
    found = hints(board, mover)
    inner = board.free & ~board.grid.edge
    if besieger:
        # One side walls in the middle, where the other makes realms to be recaptured.
        second_line = board.grid.beside(board.grid.edge)
        inner &= second_line if mover is besieger and random.random() < 0.6 else ~second_line
    free = board.grid.points(inner if inner and random.random() < 0.9 else board.free)
    dot = random.choice([*found.completing] if found.completing and random.random() < 0.6 else free)
    catches = found.closable + found.completing.get(dot, [])
    enclose = [catch.dots[0] for catch in catches if random.random() < 0.5]
    for _ in range(5):
        try:
            return position.judge_move(mover, dot, [_wandering_ring(board, mover, dot, random)])
        except IllegalMove:
            continue
    return position.judge_move(mover, dot, enclose=enclose)


def _wandering_ring(board, mover, dot, random):
    """A chain of own dots that may happen to be a legal ring, and need not be a minimal one."""
    unused = board.grid.points(board.live(mover))
    ring = [dot]
    while onward := [other for other in unused if are_neighbours(ring[-1], other)]:
        ring.append(random.choice(onward))
        unused.remove(ring[-1])
        if len(ring) > 5 and are_neighbours(ring[-1], dot):
            break
    return tuple(ring)
