"""What the referee says of a record."""

from typing import NotRequired, TypedDict

from kropki.colours import Colour
from kropki.options import Variant
from kropki.position import Position, Stop
from kropki.sgf.record import Record
from kropki.variants.count import count
from kropki.variants.stop import closing


class Verdict(TypedDict):
    players: dict[str, str]
    variant: str
    moves: int
    captured: dict[str, int]
    free: int
    margin: int
    margin_after_stop: NotRequired[dict[str, int]]
    recorded: str | None
    assumed: list[str]


def verdict_on(record: Record) -> Verdict:
    final = record.final
    variant = final.options.variant
    counted = variant is Variant.TERRITORY and final.board.free
    verdict = Verdict(
        players=record.players._asdict(),
        variant=variant.value,
        moves=len(record.moves),
        captured=final.board.score._asdict(),
        free=final.board.free.bit_count(),
        margin=count(final.board, final.to_move).lead if counted else final.board.score.lead,
        recorded=record.result,
        assumed=[str(sentence) for sentence in record.assumed],
    )
    if variant is Variant.NO_TERRITORY:
        verdict["margin_after_stop"] = {
            colour.value: _lead_after_stop(final, colour) for colour in Colour
        }
    return verdict


def _lead_after_stop(position: Position, stopper: Colour) -> int:
    return position.after(Stop(stopper, *closing(position.board, stopper))).board.score.lead
