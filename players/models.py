from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import CreatedOnce, DeletedAccount, User
from chat.models import Line
from games.models import Game

MAX_TEXT_LENGTH = 2000


class Profile(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="profile")
    words = models.TextField(blank=True)
    # In the database, so that every worker has it and a backup is one thing.
    avatar = models.BinaryField(default=b"")
    avatar_digest = models.CharField(max_length=16, blank=True)


class Alerts(models.Model):
    """What a member has asked to be told of other players."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="alerts")
    of_arrivals = models.BooleanField(default=False)
    of_seeks = models.BooleanField(default=False)
    # In the member's time zone. They may span midnight, and equal hours mean all day.
    from_hour = models.PositiveSmallIntegerField(default=17)
    until_hour = models.PositiveSmallIntegerField(default=22)
    # When they may next be told of a seek.
    seeks_due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                name="seek_alert_due", fields=["seeks_due_at"], condition=models.Q(of_seeks=True)
            )
        ]

    def includes_hour(self, hour: int) -> bool:
        return (hour - self.from_hour) % 24 < ((self.until_hour - self.from_hour) % 24 or 24)


class Report(CreatedOnce):
    """A complaint to the moderators. A `DeletedAccount` replaces a person in it who leaves."""

    class Reason(models.TextChoices):
        ABUSE = "abuse", _("Insults or spam")
        CHEATING = "cheating", _("Cheating")
        NICK = "nick", _("An offensive nick or profile")
        OTHER = "other", _("Something else")

    reporter = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="reports", verbose_name=_("Reported by")
    )
    # None if a spectator reports a whole game.
    accused = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("Player")
    )
    deleted_reporter = models.ForeignKey(
        DeletedAccount, models.SET_NULL, null=True, related_name="+"
    )
    deleted_accused = models.ForeignKey(DeletedAccount, models.CASCADE, null=True, related_name="+")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+")
    line = models.ForeignKey(Line, models.SET_NULL, null=True, related_name="+")
    # A copy of the line, which is deleted with its author's account.
    quote = models.TextField(blank=True)
    quote_sent_at = models.DateTimeField(null=True)
    reason = models.CharField(_("Reason"), max_length=16, choices=Reason)
    note = models.TextField(_("What happened"), blank=True)
    made_at = models.DateTimeField(_("Time"), default=timezone.now)
    is_closed = models.BooleanField(_("Closed"), default=False)

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        ordering = ["is_closed", "-made_at"]
        indexes = [models.Index(name="report_order", fields=["is_closed", "-made_at", "-id"])]

    def __str__(self) -> str:
        subject = self.accused or self.deleted_accused or (self.game.title if self.game else "")
        return f"{self.get_reason_display()}: {subject}"


class Sanction(models.Model):
    """The log of what staff have done. Like a report, it outlives the accounts that it names."""

    class Kind(models.TextChoices):
        WARN = "warn", _("Warn")
        MUTE = "mute", _("Mute")
        UNMUTE = "unmute", _("Unmute")
        BAN = "ban", _("Ban")
        UNBAN = "unban", _("Lift the ban")
        RENAME = "rename", _("Rename")
        CLEAR_PROFILE = "clear-profile", _("Clear the profile")
        REMOVE_LINE = "remove-line", _("Remove the chat message")
        ANNUL = "annul", _("Annul the games")
        RESTORE = "restore", _("Restore the games")
        TAKE_DOWN_CLUB = "take-down-club", _("Take the club down")
        RESTORE_CLUB = "restore-club", _("Restore the club")
        APPOINT = "appoint", _("Appoint a leader")

    moderator = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("Moderator")
    )
    target = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="sanctions", verbose_name=_("Player")
    )
    deleted_moderator = models.ForeignKey(
        DeletedAccount, models.SET_NULL, null=True, related_name="+"
    )
    deleted_target = models.ForeignKey(
        DeletedAccount, models.CASCADE, null=True, related_name="sanctions"
    )
    kind = models.CharField(_("Action"), max_length=16, choices=Kind)
    details = models.TextField(_("Details"), blank=True)
    made_at = models.DateTimeField(_("Time"), default=timezone.now)

    class Meta:
        verbose_name = _("log entry")
        verbose_name_plural = _("moderation log")
        ordering = ["-made_at"]
        indexes = [models.Index(name="sanction_order", fields=["-made_at", "-id"])]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.target or self.deleted_target or self.details}"
