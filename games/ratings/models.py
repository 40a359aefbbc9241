from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.ratings.glicko import Strength

# Every game is a rating period of its own, and so is each week without one.
IDLE_PERIOD = timedelta(weeks=1)
PROVISIONAL_DEVIATION = 110
_NEW = Strength()


class Rated(models.Model):
    value = models.FloatField(default=_NEW.rating)
    deviation = models.FloatField(default=_NEW.deviation)
    volatility = models.FloatField(default=_NEW.volatility)
    games = models.PositiveIntegerField(default=0)
    played_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def formatted(self) -> str:
        return format_rating(self.value, is_provisional=self.is_provisional)

    @property
    def is_provisional(self) -> bool:
        return self.strength_at(timezone.now()).deviation > PROVISIONAL_DEVIATION

    def strength_at(self, moment: datetime) -> Strength:
        idle = max(0.0, (moment - (self.played_at or moment)) / IDLE_PERIOD)
        return Strength(self.value, self.deviation, self.volatility).after_idling(idle)

    def add_result(self, opponent: Strength, score: float, at: datetime) -> None:
        """Changes the rating, and does not save it."""
        strength = self.strength_at(at).after([(opponent, score)])
        self.value, self.deviation, self.volatility = strength
        self.games += 1
        self.played_at = at


class Rating(Rated):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="ratings", db_index=False
    )
    variant = models.CharField(max_length=16)

    class Meta:
        indexes = [models.Index(name="rating_rank", fields=["variant", "-value"])]
        constraints = [models.UniqueConstraint(name="one_rating", fields=["user", "variant"])]

    def __str__(self) -> str:
        return self.formatted


def format_rating(rating: float, *, is_provisional: bool) -> str:
    return f"{round(rating)}{'?' if is_provisional else ''}"
