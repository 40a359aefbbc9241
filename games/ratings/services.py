from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from games.ratings.models import PROVISIONAL_DEVIATION, Rating

WIN, DRAW, LOSS = 1.0, 0.5, 0.0


class Change(NamedTuple):
    before: int
    after: int
    was_provisional: bool


class Stakes(NamedTuple):
    win: int
    draw: int
    loss: int


def ratings_of(user_ids: Iterable[int], variant: str) -> list[Rating]:
    """The users' ratings, in the order given. One who has not played gets a new, unsaved one."""
    user_ids = list(user_ids)
    found = {
        each.user_id: each for each in Rating.objects.filter(user__in=user_ids, variant=variant)
    }
    return [found.get(user_id) or Rating(user_id=user_id, variant=variant) for user_id in user_ids]


def stakes(user_id: int, opponent_id: int, variant: str) -> Stakes:
    """How the user's rating would change with each result against the opponent."""
    now = timezone.now()
    own, other = (each.strength_at(now) for each in ratings_of([user_id, opponent_id], variant))
    outcomes = (own.after([(other, score)]).rating for score in (WIN, DRAW, LOSS))
    return Stakes(*(round(rating) - round(own.rating) for rating in outcomes))


def rate(user_ids: tuple[int, int], variant: str, score: float, at: datetime) -> list[Change]:
    """Updates both players' ratings for a game in which the first scored `score`.

    Call it in the transaction that stores the result.
    """
    # Locked in one order, so that two games that end together cannot deadlock.
    locked = {user_id: _lock_rating(user_id, variant) for user_id in sorted(user_ids)}
    ratings = [locked[user_id] for user_id in user_ids]
    first, second = (rating.strength_at(at) for rating in ratings)
    changes = []
    for rating, own, game in zip(
        ratings, (first, second), ((second, score), (first, 1 - score)), strict=True
    ):
        rating.add_result(*game, at)
        rating.save()
        was_provisional = own.deviation > PROVISIONAL_DEVIATION
        changes.append(Change(round(own.rating), round(rating.value), was_provisional))
    return changes


def _lock_rating(user_id: int, variant: str) -> Rating:
    return Rating.objects.select_for_update().get_or_create(user_id=user_id, variant=variant)[0]
