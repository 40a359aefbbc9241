from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from kropki.glicko import Strength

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

    def __str__(self) -> str:
        return self.formatted

    @property
    def formatted(self) -> str:
        return format_rating(self.value, is_provisional=self.is_provisional)

    @property
    def is_provisional(self) -> bool:
        return self.is_provisional_at(timezone.now())

    def is_provisional_at(self, moment: datetime) -> bool:
        return self.strength_at(moment).deviation > PROVISIONAL_DEVIATION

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
    # It outlives its account, since the opponents' ratings cannot be worked out again without it.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="ratings", db_index=False
    )
    variant = models.CharField(max_length=16)

    class Meta:
        indexes = [models.Index(name="rating_rank", fields=["variant", "-value"])]
        constraints = [models.UniqueConstraint(name="one_rating", fields=["user", "variant"])]


class DraftRating(Rated):
    """A rating as far as the recalculation under way has got."""

    rating = models.OneToOneField(Rating, models.CASCADE, primary_key=True, related_name="+")


class Recalculation(models.Model):
    """It has one row while ratings are being worked out again, and otherwise none."""

    # The id of the last `RatedGame` that is in the drafts.
    done_up_to = models.BigIntegerField(default=0)


def format_rating(rating: float, *, is_provisional: bool) -> str:
    return f"{round(rating)}{'?' if is_provisional else ''}"
