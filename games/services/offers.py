"""Endings that need both players: a draw (C6), the count (T6) and an agreed end (O1)."""

from dataclasses import replace

from games.commands import OfferKind
from games.refusals import Refusal
from games.services.table import Table
from games.state import Json, StandingOffer, count_json
from kropki import Colour, Variant
from kropki.position import Position
from kropki.results import Ending, Result
from kropki.variants.count import count

MOST_OFFERS_A_POSITION = 3
_ONLY_ON = {OfferKind.COUNT: Variant.TERRITORY, OfferKind.END: Variant.OLD_STANDARD}


def check_in_rules(kind: OfferKind, position: Position) -> None:
    if _ONLY_ON.get(kind) not in (None, position.options.variant):
        raise Refusal.because("offer-not-in-rules")


def make(table: Table, colour: Colour, kind: OfferKind) -> None:
    state = table.state
    check_in_rules(kind, state.position)
    if state.offer and state.offer.kind is kind:
        if state.offer.colour is colour:
            raise Refusal.because("offer-pending")
        # The two offers crossed, so both players want the same.
        accept(table, colour, state.offer.seq)
        return
    since_the_move = table.game.events.filter(seq__gt=state.position_seq)
    made = since_the_move.filter(data__kind="offer", data__colour=colour.value)
    if made.count() >= MOST_OFFERS_A_POSITION:
        raise Refusal.because("too-many-offers")
    _, details = _outcome(kind, state.position)
    offer = StandingOffer(state.seq + 1, kind, colour)
    table.record({"kind": "offer", "colour": colour, **details}, replace(state, offer=offer))


def accept(table: Table, colour: Colour, seq: int) -> None:
    offer = _standing(table, seq)
    if offer.colour is colour:
        raise Refusal.because("own-offer")
    result, details = _outcome(offer.kind, table.state.position)
    table.end(result, **details)


def decline(table: Table, colour: Colour, seq: int) -> None:
    kind = "withdrawal" if _standing(table, seq).colour is colour else "decline"
    table.record({"kind": kind, "colour": colour}, replace(table.state, offer=None))


def _standing(table: Table, seq: int) -> StandingOffer:
    offer = table.state.offer
    if offer is None or offer.seq != seq:
        raise Refusal.because("offer-gone")
    return offer


def _outcome(kind: OfferKind, position: Position) -> tuple[Result, dict[str, Json]]:
    if kind is OfferKind.COUNT:
        counted = count(position.board, position.to_move)
        return Result.by_lead(Ending.COUNT, counted.lead), {"count": count_json(counted)}
    if kind is OfferKind.END:
        return Result.by_lead(Ending.AGREED_END, position.board.score.lead), {}
    return Result(Ending.AGREED_DRAW), {}
