from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Club, CreatedOnce, User
from clubs.homework.limits import LATE_WORK
from runtime import ids
from studies.models import Chapter, Study


class HomeworkQuerySet(models.QuerySet["Homework"]):
    def of_class(self, club: Club) -> Self:
        """The latest date first."""
        own = self.filter(club=club).select_related("study")
        return own.defer("study__numbered_line", "study__search_key").order_by("-due_at", "-set_at")

    def open(self) -> Self:
        """That which can still be done, if late."""
        return self.filter(due_at__gt=timezone.now() - LATE_WORK)

    def set_for(self, pupil: User) -> Self:
        """Without that which was due before the pupil came."""
        return self.filter(
            club=pupil.classroom_id,
            club__memberships__user=pupil,
            club__memberships__joined_at__lt=models.F("due_at"),
        )


class Homework(CreatedOnce):
    """It names no teacher, since it is all of theirs. `kinds.py` says what each kind means."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    club = models.ForeignKey(Club, models.CASCADE, related_name="homework")
    kind = models.CharField(max_length=16)
    note = models.TextField(blank=True)
    set_at = models.DateTimeField(default=timezone.now)
    due_on = models.DateField()
    # The end of that day, for the teacher who chose it.
    due_at = models.DateTimeField()

    theme = models.CharField(max_length=16, blank=True)
    puzzles = models.PositiveSmallIntegerField(default=0)

    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="+")
    # Kept, so that adding next week's exercises to the study does not undo this week's work.
    exercises = models.ManyToManyField(Chapter, related_name="homework")

    level = models.PositiveSmallIntegerField(default=0)
    variant = models.CharField(max_length=16, blank=True)
    width = models.PositiveSmallIntegerField(default=0)
    height = models.PositiveSmallIntegerField(default=0)

    objects = HomeworkQuerySet.as_manager()

    @property
    def list_url(self) -> str:
        return reverse("homework:list", args=[self.club_id])

    @property
    def is_overdue(self) -> bool:
        return self.due_at <= timezone.now()

    @property
    def is_open(self) -> bool:
        return self.due_at > timezone.now() - LATE_WORK


class Attempt(models.Model):
    """A pupil's work at one task of their homework."""

    homework = models.ForeignKey(Homework, models.CASCADE, related_name="attempts", db_index=False)
    pupil = models.ForeignKey(User, models.CASCADE, related_name="+")
    # A puzzle's or a chapter's id. Empty for a game.
    task = models.CharField(max_length=16, blank=True)
    helped_at = models.DateTimeField(null=True)
    solved_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_attempt_a_task", fields=["homework", "pupil", "task"])
        ]
