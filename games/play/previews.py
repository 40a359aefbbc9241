"""What a player is shown before acting: the count, and the cost of STOP."""

from games.play.commands import OfferKind
from games.play.offers import check_in_rules
from games.play.state_cache import latest
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
from kropki.position import Position
from kropki.serial import Json, count_json, turn_json
from kropki.variants.count import count
from runtime.errors import Refusal


def preview(game_id: str, colour: Colour, kind: str) -> Json:
    state = latest(game_id)
    position = state.position
    if state.is_over:
        raise Refusal.from_illegal_move(GameOver())
    if kind == OfferKind.COUNT:
        check_in_rules(OfferKind.COUNT, position)
        details = {"count": count_json(count(position.board, position.to_move))}
    else:
        details = _stop_preview(position, colour)
    return {**details, "kind": kind, "position": state.position_seq}


def _stop_preview(position: Position, colour: Colour) -> Json:
    try:
        stop = position.judge_stop(colour)
    except IllegalMove as error:
        raise Refusal.from_illegal_move(error) from None
    after = position.after(stop)
    # The fall of the lead, since a lost realm also frees its prisoners.
    swing = position.board.score.lead - after.board.score.lead
    result = after.result
    end = result and {"ending": result.ending, "winner": result.winner, "margin": result.margin}
    return {
        **turn_json(stop),
        "score": after.board.score._asdict(),
        "cost": swing if colour is Colour.BLUE else -swing,
        "end": end,
    }
