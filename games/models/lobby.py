from django.conf import settings
from django.db import models

from games.models.game import Game


class Seek(models.Model):
    """A player's wait, in the queue of one preset or of several."""

    class NoShow(models.TextChoices):
        """Who did not come to the last game that this wait led to."""

        OWN = "own"
        OPPONENT = "opponent"

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    # Maps the name of each preset to the player's rating on its rules.
    ratings = models.JSONField(default=dict)
    since = models.BigIntegerField()
    seen_at = models.BigIntegerField()
    # Set when the wait ends, so that the player's pages know where to go.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    no_show = models.CharField(max_length=8, choices=NoShow, blank=True, db_default="")


class LastTerms(models.Model):
    """What a player last sent with a form that starts a game, to fill it in the next time."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    form = models.CharField(max_length=16)
    fields = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_last_terms_a_form", fields=["user", "form"])
        ]


class FeaturedGame(models.Model):
    """The game that staff have put on the front page. There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    game = models.OneToOneField(Game, models.CASCADE, related_name="featured")


class BusyHour(models.Model):
    """How many public live games between people ended in one hour."""

    hour = models.DateTimeField(primary_key=True)
    games = models.PositiveIntegerField()


class OtherNick(models.Model):
    """What a member was called on another site. It counts only in their own imports."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="other_nicks")
    name = models.TextField()
