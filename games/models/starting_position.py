from __future__ import annotations

from django.db import models
from django.utils import timezone

from kropki import Colour, Options, Variant
from kropki.colours import ByColour
from kropki.notation import read_points
from kropki.position import Position
from kropki.serial import realms_in

ID_LENGTH = 24


class StartingPosition(models.Model):
    """A position of a study, from which games may start. It names nobody, and never changes."""

    # A digest of `line`.
    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    # The steps that lead to it, as a packed tree. A record needs them, since SGF's set-up dots
    # close no realm.
    line = models.BinaryField()
    chosen_at = models.DateTimeField(default=timezone.now)

    # The position itself, so that starting a game replays nothing.
    variant = models.CharField(max_length=16)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    blue_dots = models.TextField(blank=True)
    red_dots = models.TextField(blank=True)
    realms = models.JSONField()
    to_move = models.CharField(max_length=4)

    @property
    def opening(self) -> Position:
        options = Options(Variant(self.variant), self.width, self.height)
        dots = ByColour(read_points(self.blue_dots), read_points(self.red_dots))
        return Position.opening(options, dots, Colour(self.to_move), realms_in(self.realms))
