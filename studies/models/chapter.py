from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from accounts.models import CreatedOnce
from games.models import Game
from kropki.serial import Json
from runtime import ids
from studies.models.fields import JsonBytesField
from studies.models.study import MAX_TITLE_LENGTH, Study
from studies.rows import encoded


class ChapterQuerySet(models.QuerySet["Chapter"]):
    def solvable(self) -> Self:
        """The exercises that have an answer. One whose position is gone begins at the root."""
        own = Node.objects.filter(chapter=OuterRef("pk"))
        has_start = Exists(own.filter(key=OuterRef("exercise")))
        has_answer = Exists(own.filter(parent=OuterRef("exercise")))
        return self.exclude(exercise="").filter(Q(has_answer) | Q(~has_start, node_count__gt=1))


class Chapter(CreatedOnce):
    """One tree of a study. The chapter that a study began with has the study's id."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    study = models.ForeignKey(Study, models.CASCADE, related_name="chapters")
    order = models.IntegerField()
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    # A tree's JSON without its steps: the rules, the size, the set-up and the facts.
    heading = JsonBytesField()
    # The digest of the only main line of which the recorded result is true.
    result_line = models.TextField(blank=True)
    # The key of the node at which the reader must find the moves, if it is an exercise.
    exercise = models.TextField(blank=True)
    # The running game that it follows, and the last of its events that it has.
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+")
    game_seq = models.PositiveIntegerField(default=0)
    # Counts the changes of its nodes, so that an operation can be judged before any lock is taken.
    revision = models.PositiveIntegerField(default=0)
    node_count = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(default=0)

    objects = ChapterQuerySet.as_manager()

    class Meta:
        ordering = ["order"]

    def get_absolute_url(self) -> str:
        return f"/studies/{self.study_id}/?chapter={self.pk}"

    @property
    def numbered_line(self) -> str:
        return self.study.numbered_line if self.pk == self.study_id else ""

    def set_heading(self, heading: Json) -> None:
        """Keeps `size` in step, and saves neither."""
        self.size += len(encoded(heading)) - len(encoded(self.heading))
        self.heading = heading


class Node(models.Model):
    """A step of a chapter. Its key lasts, whatever is corrected before it. See `rows.Row`."""

    chapter = models.ForeignKey(Chapter, models.CASCADE, related_name="nodes", db_index=False)
    key = models.TextField()
    parent = models.TextField()
    # Among its parent's children. The lowest continues the line.
    rank = models.IntegerField()
    step = JsonBytesField()
    notes = JsonBytesField()
    is_played = models.BooleanField(default=False)
    # The whole position, kept here and there so that no edit has to replay a long line.
    checkpoint = JsonBytesField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_node_a_key", fields=["chapter", "key"])]
        indexes = [models.Index(name="node_children", fields=["chapter", "parent", "rank"])]
