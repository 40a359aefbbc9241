"""What the referee says of a record."""

from typing import NotRequired, TypedDict

from kropki.colours import Colour
from kropki.options import Variant
from kropki.position import Position, Stop
from kropki.scoring import totals_at
from kropki.sgf.record import Record
from kropki.variants.stop import closing


class Verdict(TypedDict):
    players: dict[str, str]
    variant: str
    moves: int
    captured: dict[str, int]
    free: int
    margin: float
    margin_after_stop: NotRequired[dict[str, float]]
    komi: NotRequired[float]
    recorded: str | None
    assumed: list[str]


def verdict_on(record: Record) -> Verdict:
    final, komi = record.final, record.tree.komi
    variant = final.options.variant
    verdict = Verdict(
        players=record.players._asdict(),
        variant=variant.value,
        moves=len(record.moves),
        captured=final.board.score._asdict(),
        free=final.board.free.bit_count(),
        margin=_margin(final, komi),
        recorded=record.result,
        assumed=[str(sentence) for sentence in record.assumed],
    )
    if variant is Variant.NO_TERRITORY:
        verdict["margin_after_stop"] = {
            colour.value: _margin(final.after(Stop(colour, *closing(final.board, colour))), komi)
            for colour in Colour
        }
    if komi:
        verdict["komi"] = _int_if_whole(komi)
    return verdict


def _margin(position: Position, komi: float) -> float:
    blue, red = totals_at(position)
    return _int_if_whole(blue - red - komi)


def _int_if_whole(number: float) -> float:
    """An int where it can be, so that JSON has 3 and not 3.0."""
    return int(number) if number == int(number) else round(number, 6)
