from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse

from accounts.models import CreatedOnce, User
from games.models import Game
from runtime import ids

MAX_TITLE_LENGTH = 100


class StudyQuerySet(models.QuerySet["Study"]):
    def listed(self) -> Self:
        """None is: a study is known only to those who are given its address."""
        return self.none()

    def visible_to(self, user: User | None) -> Self:
        return self.filter(owner=user) if user else self.listed()


class Study(CreatedOnce):
    """A member's saved tree. It is a copy, so it outlives the game that it began from."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="studies")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    # As `kropki.tree_json.packed` writes it.
    tree = models.BinaryField()
    # Counts the saves, so that one tab cannot overwrite what another has saved.
    revision = models.PositiveIntegerField(default=1)
    # Links to a study once counted moves along its main line. For a study of that time, this is
    # that line as a link writes it, so that such links keep their positions.
    numbered_line = models.TextField(blank=True)
    saved_at = models.DateTimeField()

    objects = StudyQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("studies:study", args=[self.id])


StoredEstimate = tuple[float, float, str | None]
"""Blue's expected lead and win chance in a position, and the best turn there."""


class Review(models.Model):
    """The computer's analysis of a finished game so far. It can always be computed again."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    # How many positions there are to scan, and a `StoredEstimate` for each that has been.
    positions = models.PositiveIntegerField(default=0)
    estimates = models.JSONField(default=list)
    # How many turns have been examined closely, and each `Mistake` among them.
    examined = models.PositiveIntegerField(default=0)
    mistakes = models.JSONField(default=list)
    # The task that computes it. None once the review is finished.
    task_id = models.UUIDField(null=True)
