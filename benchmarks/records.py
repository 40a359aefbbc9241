"""Real games as the moves that a client would send."""

from itertools import takewhile

from benchmarks.common import real_records
from kropki import Colour, Variant
from kropki.notation import write_move
from kropki.sgf.record import Record


def commands_of(record: Record) -> list[tuple[Colour, str]]:
    """Returns each move's colour and text, up to the first move out of turn, as after a STOP."""
    in_turn = takewhile(
        lambda each: each[1].colour is [*Colour][each[0] % 2], enumerate(record.moves)
    )
    return [(move.colour, write_move(move.dot, move.own_rings)) for _, move in in_turn]


def long_territory_games() -> list[Record]:
    return [
        record
        for record in real_records().values()
        if record.opening.options.variant is Variant.TERRITORY and len(commands_of(record)) >= 300
    ]
