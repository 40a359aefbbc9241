from django.db import models
from django.utils import timezone

from accounts.models import Club, CreatedOnce, User
from studies.models import Study


class Announcement(CreatedOnce):
    """A leader's note to the members. It stays with the club if its author goes."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="announcements")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)


class Call(models.Model):
    """The study that a teacher has called a class to."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
