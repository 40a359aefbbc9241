"""What needs both players: a draw (C6), the count (T6), an agreed end (O1) and a takeback."""

from dataclasses import replace

from games.play.commands import OfferKind
from games.play.events import OfferExtras, effective_turns, load_events
from games.play.locking import LockedGame
from games.play.refusals import GameRefusal
from games.play.state import PendingOffer, State
from kropki import Colour, Variant
from kropki.position import Position
from kropki.results import Ending, Result
from kropki.serial import count_json
from kropki.variants.count import count

OFFERS_BEFORE_BACKOFF = 3
MAX_WAIT_MOVES = 32
ENDING_OFFERS = {Variant.TERRITORY: OfferKind.COUNT, Variant.OLD_STANDARD: OfferKind.END}
"""The offer to end by the score, on the rules that have one."""


def check_in_rules(kind: OfferKind, position: Position) -> None:
    if kind in ENDING_OFFERS.values() and kind is not ENDING_OFFERS.get(position.options.variant):
        raise GameRefusal("offer-not-in-rules")


def make(locked: LockedGame, colour: Colour, kind: OfferKind, replaces: int) -> None:
    """Records an offer, or accepts the opponent's pending offer of the same ending.

    Another offer of the opponent's is replaced only if `replaces` is its seq.
    """
    state = locked.state
    check_in_rules(kind, state.position)
    if kind is OfferKind.TAKEBACK and not locked.policy.allows_takeback:
        raise GameRefusal("not-in-tournament")
    if state.offer and state.offer.kind is kind:
        if state.offer.colour is colour:
            raise GameRefusal("offer-pending")
        if kind is not OfferKind.TAKEBACK:
            # The two offers crossed, so both players want the same.
            accept(locked, colour, state.offer.seq)
            return
    if state.offer and state.offer.colour is not colour and replaces != state.offer.seq:
        raise GameRefusal("offer-crossed")
    extras: OfferExtras = {}
    if kind is OfferKind.TAKEBACK:
        extras["move"] = _move_to_take_back(state, colour)
    elif kind is OfferKind.COUNT:
        extras["count"] = count_json(count(state.position.board, state.position.to_move))
    _check_backoff(locked, colour, kind)
    stamp = locked.advance(replace(state, offer=PendingOffer(state.seq + 1, kind, colour)))
    locked.events.append({"kind": "offer", "colour": colour, **extras, **stamp})


def _check_backoff(locked: LockedGame, colour: Colour, kind: OfferKind) -> None:
    """Refuses an offer that is repeated too soon.

    After a decline, or a few unanswered offers, each further one must wait twice as many moves.
    """
    unanswered = moves_since = 0
    was_declined = is_pending = False
    for event in load_events(locked.game.id, 0, locked.state.seq):
        if event["kind"] == "move":
            moves_since += 1
        elif is_pending and event["kind"] == "decline":
            was_declined = True
        elif is_pending and event["kind"] == "takeback":
            unanswered, was_declined = 0, False
        offer = event["offer"]
        is_pending = offer is not None and (offer["colour"], offer["kind"]) == (colour, kind)
        if is_pending and event["kind"] == "offer":
            unanswered, moves_since = unanswered + 1, 0
    if was_declined or unanswered >= OFFERS_BEFORE_BACKOFF:
        wait = min(MAX_WAIT_MOVES, 2 ** (unanswered - 1)) - moves_since
        if wait > 0:
            raise GameRefusal("too-many-offers", moves=wait)


def accept(locked: LockedGame, colour: Colour, seq: int) -> None:
    offer = _pending_offer(locked, seq)
    if offer.colour is colour:
        raise GameRefusal("own-offer")
    position = locked.state.position
    match offer.kind:
        case OfferKind.TAKEBACK:
            _take_back(locked, offer.colour)
        case OfferKind.COUNT:
            counted = count(position.board, position.to_move)
            locked.end(Result.by_lead(Ending.COUNT, counted.lead), count=count_json(counted))
        case OfferKind.END:
            locked.end(Result.by_lead(Ending.AGREED_END, position.board.score.lead))
        case OfferKind.DRAW:
            locked.end(Result(Ending.AGREED_DRAW))


def decline(locked: LockedGame, colour: Colour, seq: int) -> None:
    is_own = _pending_offer(locked, seq).colour is colour
    stamp = locked.advance(replace(locked.state, offer=None))
    locked.events.append({"kind": "withdrawal" if is_own else "decline", "colour": colour, **stamp})


def _pending_offer(locked: LockedGame, seq: int) -> PendingOffer:
    offer = locked.state.offer
    if offer is None or offer.seq != seq:
        raise GameRefusal("offer-gone")
    return offer


def _move_to_take_back(state: State, asker: Colour) -> int:
    """The number, from 1, of the asker's last move. Raises a refusal if it cannot go."""
    if state.position.stopped:
        raise GameRefusal("after-stop")
    number = state.moves - (state.position.to_move is asker)
    if number < 1:
        raise GameRefusal("nothing-to-take-back")
    return number


def _take_back(locked: LockedGame, asker: Colour) -> None:
    """Undoes the asker's last move and any reply. Clocks go back too, but keep gifts of time."""
    game, now = locked.game, locked.now
    number = _move_to_take_back(locked.state, asker)
    events = load_events(game.id, 0, game.seq)
    taken = effective_turns(events)[number - 1]
    before = State.at_start(game).after(events[: taken["seq"] - 1])
    clock = before.clock
    for event in events[taken["seq"] :]:
        if event["kind"] == "gift":
            clock = clock.given(Colour(event["colour"]).opponent, event["time_given"])
    if clock.running:
        clock = clock._replace(starts_at=now + game.delay_ms)
    wait = locked.policy.untimed_move_ms if before.moves else locked.policy.first_move_ms
    restored = replace(
        before,
        position_seq=locked.state.seq + 1,
        clock=clock,
        deadline=clock.deadline or now + wait,
        offer=None,
    )
    undone = locked.state.moves - before.moves
    stamp = locked.advance(restored)
    locked.events.append({"kind": "takeback", "colour": asker, "undone": undone, **stamp})
