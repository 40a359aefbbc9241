from __future__ import annotations

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from games.ratings.models import Rated
from kropki.puzzles.puzzle import Puzzle as Problem

_FIRST_DEVIATION = 200
"""A puzzle's first rating is a guess from its depth, which is better than no guess."""
_DAILY_DEPTHS = (2, 5)


class PuzzleQuerySet(models.QuerySet["Puzzle"]):
    def daily(self, day: date | None = None) -> Puzzle | None:
        """One for everybody, which changes at midnight UTC. Ids are digests, so it seems random."""
        choices = self.filter(is_shipped=True, depth__range=_DAILY_DEPTHS).order_by("pk")
        count = choices.count()
        return choices[(day or timezone.now().date()).toordinal() % count] if count else None


class Puzzle(Rated):
    id = models.CharField(primary_key=True, max_length=16)
    text = models.TextField()
    """As `Problem.as_text` writes it."""
    theme = models.CharField(max_length=16)
    depth = models.PositiveSmallIntegerField()
    is_shipped = models.BooleanField(default=False)

    objects = PuzzleQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("puzzles:puzzle", args=[self.id])

    @cached_property
    def problem(self) -> Problem:
        return Problem.from_text(self.text)

    @property
    def goal(self) -> str:
        return self.problem.goal.sentence.render(gettext)


def store(problems: Iterable[Problem]) -> None:
    """Adds those that are new."""
    rows = (
        Puzzle(
            id=problem.id,
            text=problem.as_text(),
            theme=problem.theme,
            depth=problem.depth,
            value=problem.difficulty,
            deviation=_FIRST_DEVIATION,
        )
        for problem in problems
    )
    Puzzle.objects.bulk_create(rows, ignore_conflicts=True)


class Solver(Rated):
    """A member's or a guest's progress, or with no user that of a visitor's session."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="solver"
    )
    streak = models.PositiveIntegerField(default=0)
    """First tries in a row that were right."""
    best_streak = models.PositiveIntegerField(default=0)
    days = models.PositiveIntegerField(default=0)
    """Days in a row with a solved puzzle, up to `solved_on`."""
    solved_on = models.DateField(null=True)

    @property
    def day_streak(self) -> int:
        """It stands until a whole day has passed with no puzzle, in the reader's time zone."""
        yesterday = timezone.localdate() - timedelta(days=1)
        return self.days if self.solved_on and self.solved_on >= yesterday else 0

    @property
    def cautious_rating(self) -> float:
        """Lower the less is known, so that a newcomer begins with easy puzzles."""
        strength = self.strength_at(timezone.now())
        return strength.rating - 1.5 * strength.deviation


class FirstTry(models.Model):
    solver = models.ForeignKey(Solver, models.CASCADE, related_name="first_tries", db_index=False)
    puzzle = models.ForeignKey(Puzzle, models.CASCADE, related_name="first_tries")
    is_right = models.BooleanField()
    rating_change = models.SmallIntegerField()
    is_mastered = models.BooleanField()
    """Whether the latest attempt solved it with no mistake and no help."""
    tried_at = models.DateTimeField()
    """The time of the latest attempt."""

    class Meta:
        constraints = [models.UniqueConstraint(name="one_first_try", fields=["solver", "puzzle"])]
