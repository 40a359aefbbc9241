from typing import Any

from django.db import models

from games.models.starting_position import StartingPosition
from kropki import Options, Variant
from kropki.clock import TimeControl
from runtime import ids


class Terms(models.Model):
    """What an invitation offers, and a game is then played on."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    variant = models.CharField(max_length=16)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    handicap = models.PositiveSmallIntegerField(default=0)
    instant_win = models.PositiveSmallIntegerField(default=0)
    main_ms = models.PositiveIntegerField(null=True)
    increment_ms = models.PositiveIntegerField(default=0)
    delay_ms = models.PositiveIntegerField(default=0)
    # For each move of a correspondence game, and 0 in a live one.
    days = models.PositiveSmallIntegerField(default=0)
    is_private = models.BooleanField(default=False)
    is_rated = models.BooleanField(default=False)
    # Whether the players may see the count during play. Null is no: SQLite adds only a column that
    # may be null without copying the table.
    has_live_count = models.BooleanField(null=True)
    starting_position = models.ForeignKey(StartingPosition, models.PROTECT, null=True)

    class Meta:
        abstract = True

    @staticmethod
    def columns(options: Options, control: TimeControl | None) -> dict[str, Any]:
        return {
            "variant": options.variant.value,
            "width": options.width,
            "height": options.height,
            "handicap": options.handicap,
            "instant_win": options.instant_win,
            "main_ms": control.main if control else None,
            "increment_ms": control.increment if control else 0,
            "delay_ms": control.delay if control else 0,
            "days": control.days if control else 0,
        }

    @property
    def options(self) -> Options:
        return Options(
            Variant(self.variant),
            self.width,
            self.height,
            handicap=self.handicap,
            instant_win=self.instant_win,
        )

    @property
    def is_correspondence(self) -> bool:
        return self.days > 0

    @property
    def affects_ratings(self) -> bool:
        return self.is_rated

    @property
    def time_control(self) -> TimeControl | None:
        if self.main_ms is None:
            return None
        return TimeControl(self.main_ms, self.increment_ms, self.delay_ms, self.days)
