"""What needs both players: a draw (C6), the count (T6), an agreed end (O1) and a takeback."""

from dataclasses import replace

from games.commands import OfferKind
from games.models import Event
from games.refusals import Refusal
from games.services import takebacks
from games.services.table import Table
from games.state import StandingOffer
from kropki import Colour, Variant
from kropki.position import Position
from kropki.results import Ending, Result
from kropki.serial import Json, count_json
from kropki.variants.count import count

FREE_OFFERS = 3
LONGEST_WAIT = 32
_ONLY_ON = {OfferKind.COUNT: Variant.TERRITORY, OfferKind.END: Variant.OLD_STANDARD}


def check_in_rules(kind: OfferKind, position: Position) -> None:
    if _ONLY_ON.get(kind) not in (None, position.options.variant):
        raise Refusal.because("offer-not-in-rules")


def make(table: Table, colour: Colour, kind: OfferKind, replaces: int | None = None) -> None:
    """With `replaces`, an offer of the opponent's is replaced only if it has that seq."""
    state = table.state
    check_in_rules(kind, state.position)
    if state.offer and state.offer.kind is kind:
        if state.offer.colour is colour:
            raise Refusal.because("offer-pending")
        if kind is not OfferKind.TAKEBACK:
            # The two offers crossed, so both players want the same.
            accept(table, colour, state.offer.seq)
            return
    if state.offer and state.offer.colour is not colour and replaces not in (None, state.offer.seq):
        raise Refusal.because("offer-crossed")
    if kind is OfferKind.TAKEBACK:
        details: Json = {"move": takebacks.move_to_take_back(state, colour)}
    else:
        _, details = _outcome(kind, state.position)
    _check_not_nagging(table, colour, kind)
    offer = StandingOffer(state.seq + 1, kind, colour)
    table.record({"kind": "offer", "colour": colour, **details}, replace(state, offer=offer))


def _check_not_nagging(table: Table, colour: Colour, kind: OfferKind) -> None:
    """After a refusal, or a few offers in vain, each further one must wait twice as many moves."""
    in_vain = moves_since = 0
    was_declined = is_standing = False
    for event in Event.between(table.game.id, 0, table.state.seq):
        if event["kind"] == "move":
            moves_since += 1
        elif is_standing and event["kind"] == "decline":
            was_declined = True
        elif is_standing and event["kind"] == "takeback":
            in_vain, was_declined = 0, False
        offer = event["offer"]
        is_standing = bool(offer) and (offer["colour"], offer["kind"]) == (colour, kind)
        if is_standing and event["kind"] == "offer":
            in_vain, moves_since = in_vain + 1, 0
    if was_declined or in_vain >= FREE_OFFERS:
        wait = min(LONGEST_WAIT, 2 ** (in_vain - 1)) - moves_since
        if wait > 0:
            raise Refusal.because("too-many-offers", moves=wait)


def accept(table: Table, colour: Colour, seq: int) -> None:
    offer = _standing(table, seq)
    if offer.colour is colour:
        raise Refusal.because("own-offer")
    if offer.kind is OfferKind.TAKEBACK:
        takebacks.take_back(table, offer.colour)
    else:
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
