"""What would come of ending the game now: the count, and the cost of STOP."""

from games.play import commands, wire
from games.play.offers import check_in_rules
from games.play.state_cache import latest
from kropki import Colour, IllegalMove
from kropki.errors import GameOver
from kropki.notation import write_points
from kropki.position import Position
from kropki.serial import count_json, realms_json, score_json
from kropki.variants.count import count
from runtime.errors import Refusal


def preview(game_id: str, colour: Colour, request: commands.Preview) -> wire.PreviewAnswer:
    state = latest(game_id)
    position = state.position
    if state.is_over:
        raise Refusal.from_illegal_move(GameOver())
    answer = wire.Previewed(type="preview", id=request.id, position=state.position_seq)
    if request.kind == "stop":
        return _stop_preview(answer, position, colour)
    check_in_rules(commands.OfferKind.COUNT, position)
    return {**answer, "kind": "count", "count": count_json(count(position.board, position.to_move))}


def live_count(game_id: str) -> wire.LiveCount:
    state = latest(game_id)
    counted = count(state.position.board, state.position.to_move)
    return {"type": "count", "position": state.position_seq, "count": count_json(counted)}


def _stop_preview(answer: wire.Previewed, position: Position, colour: Colour) -> wire.StopPreview:
    try:
        stop = position.judge_stop(colour)
    except IllegalMove as error:
        raise Refusal.from_illegal_move(error) from None
    after = position.after(stop)
    # The fall of the lead, since a lost realm also frees its prisoners.
    swing = position.board.score.lead - after.board.score.lead
    end = after.result
    return {
        **answer,
        "kind": "stop",
        "colour": colour,
        "dots": write_points(stop.dots),
        "realms": realms_json(stop.realms),
        "score": score_json(after.board.score),
        "cost": swing if colour is Colour.BLUE else -swing,
        "end": {"ending": end.ending, "winner": end.winner, "margin": end.margin} if end else None,
    }
