from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from games.ratings import locks
from games.ratings.models import Rated, Rating
from kropki import Colour

WIN, DRAW, LOSS = 1.0, 0.5, 0.0
_BLUES_SCORE = {Colour.BLUE: WIN, None: DRAW, Colour.RED: LOSS}


class Change(NamedTuple):
    before: int
    after: int
    was_provisional: bool


class Stakes(NamedTuple):
    win: int
    draw: int
    loss: int


def ratings_of(user_ids: Sequence[int], variant: str) -> list[Rating]:
    """The users' ratings, in the order given. One who has not played gets a new, unsaved one."""
    stored = Rating.objects.filter(user__in=user_ids, variant=variant)
    found = {each.user_id: each for each in stored}
    return [found.get(user_id) or Rating(user_id=user_id, variant=variant) for user_id in user_ids]


def stakes(user_id: int, opponent_id: int, variant: str) -> Stakes:
    """How the user's rating would change with each result against the opponent."""
    now = timezone.now()
    own, other = (each.strength_at(now) for each in ratings_of([user_id, opponent_id], variant))
    outcomes = (own.after([(other, score)]).rating for score in (WIN, DRAW, LOSS))
    return Stakes(*(round(rating) - round(own.rating) for rating in outcomes))


def lock_ratings(user_ids: Sequence[int], variant: str) -> list[Rating]:
    """The users' stored ratings, in the order given, locked until the transaction ends."""
    locks.lock_shared()
    ratings = Rating.objects.select_for_update()
    # Locked in one order, so that two games that end together cannot deadlock.
    locked = {pk: ratings.get_or_create(user_id=pk, variant=variant)[0] for pk in sorted(user_ids)}
    return [locked[user_id] for user_id in user_ids]


def add_game(blue: Rated, red: Rated, winner: Colour | None, at: datetime) -> list[Change]:
    """Changes both ratings for one game, and does not save them."""
    score = _BLUES_SCORE[winner]
    games = (blue, red.strength_at(at), score), (red, blue.strength_at(at), 1 - score)
    changes = []
    for rating, opponent, own_score in games:
        before, was_provisional = round(rating.value), rating.is_provisional_at(at)
        rating.add_result(opponent, own_score, at)
        changes.append(Change(before, round(rating.value), was_provisional))
    return changes
