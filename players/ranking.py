"""Who leads on each rule set. Provisional ratings come after all the others."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.ratings.models import PROVISIONAL_DEVIATION, Rating

LEADERBOARD_SIZE = 50
MAX_IDLE_TIME = timedelta(days=30)
MAX_RANK = 1000
"""Counting further would slow a profile down as the site grows."""
_IS_SETTLED = Q(deviation__lte=PROVISIONAL_DEVIATION)


def leaders(variant: str) -> list[Rating]:
    """The best whose ratings are not provisional."""
    best = _ranked(variant).filter(_IS_SETTLED)[:LEADERBOARD_SIZE]
    return [rating for rating in best if not rating.is_provisional]


def leaderboard(variant: str) -> list[tuple[bool, Rating]]:
    """Each rating, after whether it is ranked as settled."""
    settled = list(_ranked(variant).filter(_IS_SETTLED)[:LEADERBOARD_SIZE])
    others = _ranked(variant).exclude(_IS_SETTLED)[: LEADERBOARD_SIZE - len(settled)]
    return [*((True, each) for each in settled), *((False, each) for each in others)]


def rank_of(rating: Rating) -> int | None:
    """Its place on a leaderboard that went on to `MAX_RANK`, if it has one."""
    ranked = _ranked(rating.variant)
    if not ranked.filter(pk=rating.pk).exists():
        return None
    ahead = ranked.filter(value__gte=rating.value).exclude(value=rating.value, pk__gte=rating.pk)
    if rating.deviation <= PROVISIONAL_DEVIATION:
        count = ahead.filter(_IS_SETTLED)[:MAX_RANK].count()
    elif (count := ranked.filter(_IS_SETTLED)[:MAX_RANK].count()) < MAX_RANK:
        count += ahead.exclude(_IS_SETTLED)[:MAX_RANK].count()
    return count + 1 if count < MAX_RANK else None


def _ranked(variant: str) -> QuerySet[Rating]:
    ratings = Rating.objects.filter(
        variant=variant,
        played_at__gte=timezone.now() - MAX_IDLE_TIME,
        user__is_banned=False,
        user__is_bot=False,
        user__classroom=None,
    )
    return ratings.select_related("user").order_by("-value", "pk")
