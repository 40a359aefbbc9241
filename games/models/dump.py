from django.db import models


class DumpRevision(models.Model):
    """Tells whether a month's file of games still says what the site says."""

    # Its first day.
    month = models.DateField(primary_key=True)
    # Raised by each change to the record of one of the month's games.
    current = models.PositiveIntegerField(default=0)
    written = models.PositiveIntegerField(null=True)
