"""What a player is shown before acting: the count, and the cost of STOP."""

from games.play.commands import OfferKind
from games.play.offers import check_in_rules
from games.play.state_cache import latest
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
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
        try:
            stop = position.judge_stop(colour)
        except IllegalMove as error:
            raise Refusal.from_illegal_move(error) from None
        details = {**turn_json(stop), "score": position.after(stop).board.score._asdict()}
    return {**details, "kind": kind, "position": state.position_seq}
