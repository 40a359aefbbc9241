"""A game as a client needs it before any event."""

from games.models import Game, Terms
from games.play.state import State
from kropki.serial import Json


def time_control_json(terms: Terms) -> Json | None:
    if control := terms.time_control:
        live = {"main": control.main, "increment": control.increment, "delay": control.delay}
        return live | {"days": control.days} if control.days else live
    return None


def table_json(game: Game, user_id: int | None) -> Json:
    return {
        "id": game.id,
        "variant": game.variant,
        "width": game.width,
        "height": game.height,
        "handicap": game.handicap,
        "instant_win": game.instant_win,
        "computer": game.computer_colour,
        "computer_missing": game.is_computer_missing,
        "rated": game.is_rated,
        "event": game.tournament_id or None,
        "time_control": time_control_json(game),
        "set_up": {"blue": game.blue_set_up, "red": game.red_set_up},
        "set_up_realms": game.set_up_realms or [],
        "players": {seat.colour: seat.nick for seat in game.sides},
        "bots": game.bot_nicks,
        "you": game.colour_of(user_id),
        "start": State.at_start(game).summary(),
        "seq": game.seq,
    }
