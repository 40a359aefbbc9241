"""A game's terms and players, and all that a table needs before any event."""

from games.models import Game, Terms
from games.play import wire
from games.play.state import State
from kropki import Variant
from runtime import timestamps


def terms_json(terms: Terms) -> wire.Terms:
    return {
        "id": terms.id,
        "variant": Variant(terms.variant),
        "width": terms.width,
        "height": terms.height,
        "handicap": terms.handicap,
        "instant_win": terms.instant_win,
        "time_control": _time_control_json(terms),
        "rated": terms.is_rated,
        "private": terms.is_private,
        "live_count": bool(terms.has_live_count),
        "from_position": terms.starting_position_id is not None,
    }


def _time_control_json(terms: Terms) -> wire.TimeControl | None:
    if terms.main_ms is None:
        return None
    live = wire.TimeControl(main=terms.main_ms, increment=terms.increment_ms, delay=terms.delay_ms)
    return {**live, "days": terms.days} if terms.is_correspondence else live


def seated_json(game: Game) -> wire.Seated:
    return {
        **terms_json(game),
        "players": {"blue": game.sides.blue.nick, "red": game.sides.red.nick},
        "bots": game.bot_nicks,
        "event": game.tournament_id or None,
    }


def table_json(game: Game, user_id: int | None) -> wire.Table:
    return {
        "type": "table",
        **seated_json(game),
        "you": game.colour_of(user_id),
        "computer": game.computer_colour,
        "computer_missing": game.is_computer_missing,
        "set_up": {"blue": game.blue_set_up, "red": game.red_set_up},
        "set_up_realms": game.set_up_realms or [],
        "start": State.at_start(game).summary(),
        "seq": game.seq,
        "now": timestamps.now_ms(),
    }
