from django.conf import settings
from django.db import models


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

    def __str__(self) -> str:
        return self.form
