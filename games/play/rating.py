"""Rates a game in the transaction that ends it."""

from datetime import datetime

from games.models import Game, RatedGame
from games.play.events import RatingChange
from games.ratings import services as ratings
from kropki import Colour
from kropki.results import Result


def rate(game: Game, result: Result, ended_at: datetime) -> dict[Colour, RatingChange] | None:
    if not game.is_rated or game.is_unplayed:
        return None
    user_ids = [seat.user_id for seat in game.sides if seat.user_id]
    blue, red = ratings.lock_ratings(user_ids, game.variant)
    RatedGame.objects.create(game=game, blue=blue, red=red)
    if game.is_annulled:
        return None
    changes = ratings.add_game(blue, red, result.winner, ended_at)
    for rating, seat, change in zip((blue, red), game.sides, changes, strict=True):
        rating.save()
        seat.rating_before, seat.rating_after, seat.was_provisional = change
        seat.save(update_fields=["rating_before", "rating_after", "was_provisional"])
    return {
        colour: {"before": change.before, "after": change.after}
        for colour, change in zip(Colour, changes, strict=True)
    }
