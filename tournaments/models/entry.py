from __future__ import annotations

from typing import Any, Literal

from django.conf import settings
from django.db import models
from django.db.models import Max
from django.db.models.functions import Lower
from django.utils.translation import gettext

from accounts.models import Club, User
from accounts.models.club import MAX_NAME_LENGTH as MAX_TEAM_LENGTH

MAX_NAME_LENGTH = 60
BY_NAME = "pupil_number", Lower("name"), "user__nick_key"
"""An order that tells nothing of a numbered pupil's nick."""


def pupil_label(number: int) -> str:
    return gettext("Pupil %(number)d") % {"number": number}


class Entry(models.Model):
    class Status(models.TextChoices):
        REQUESTED = "requested"
        ACTIVE = "active"
        PAUSED = "paused"
        WITHDRAWN = "withdrawn"
        REMOVED = "removed"

    GONE = (Status.WITHDRAWN, Status.REMOVED)
    PLAYING = (Status.ACTIVE, Status.PAUSED)

    tournament = models.ForeignKey(
        "Tournament", models.CASCADE, related_name="entries", db_index=False
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="entries"
    )
    # On paper, in place of a user. With neither, the account has been deleted.
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # A typed name's entry in the last season.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # An organiser has named this member on paper, who has yet to say that it is them.
    is_unconfirmed = models.BooleanField(default=False)
    # What stands for a pupil's nick where outsiders read. It stays if the account is released.
    pupil_number = models.PositiveIntegerField(null=True)
    # Whom they play for: a club, or on paper a typed name.
    club = models.ForeignKey(Club, models.SET_NULL, null=True, related_name="+")
    team = models.CharField(max_length=MAX_TEAM_LENGTH, blank=True)
    # In a team match: 0 for the challengers and 1 for their rivals, and the leaders' order.
    side = models.PositiveSmallIntegerField(null=True)
    board = models.PositiveSmallIntegerField(null=True)
    status = models.CharField(max_length=9, choices=Status, default=Status.ACTIVE)
    # On joining, and again at the start.
    rating = models.SmallIntegerField()
    # Before a league's season begins, the division that an organiser has chosen.
    assigned_group = models.PositiveSmallIntegerField(null=True)
    # None for whoever has not been part of the running tournament.
    seed = models.PositiveIntegerField(null=True)
    group = models.PositiveSmallIntegerField(default=0)
    # For trophies, copied from the final standings. In a league it is within the division.
    place = models.PositiveSmallIntegerField(null=True)
    # Staff have annulled the player's games in it.
    is_annulled = models.BooleanField(default=False)
    # Games that were missed before then do not count towards a withdrawal.
    reinstated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_entry_a_player", fields=["tournament", "user"])
        ]

    def __str__(self) -> str:
        return str(self.user) if self.user and not self.pupil_number else self.nick

    def save(self, **options: Any) -> None:
        """Numbers a pupil, so that no way of entering one can show their nick."""
        if self.is_pupil and not self.pupil_number and self.tournament.hides_pupils:
            last = self.tournament.entries.aggregate(last=Max("pupil_number"))["last"]
            self.pupil_number = (last or 0) + 1
        super().save(**options)

    @property
    def nick(self) -> str:
        """What everyone may call the player, without a bot's mark."""
        if self.pupil_number:
            return pupil_label(self.pupil_number)
        return self.user.nick if self.user else self.name or gettext("(deleted account)")

    @property
    def is_pupil(self) -> bool:
        return self.user is not None and self.user.is_pupil

    @property
    def profile(self) -> User | None:
        """The account, if every reader of the tournament may know of it."""
        is_hidden = self.pupil_number or (self.is_pupil and self.side is not None)
        return None if is_hidden else self.user

    @property
    def marker(self) -> str:
        """By which a page finds its reader's rows. A pupil's id would link their events."""
        return f"e{self.pk}" if self.pupil_number else str(self.user_id or "")

    @property
    def shown_rating(self) -> int | None:
        return None if self.name or self.pupil_number else self.rating

    @property
    def log_subject(self) -> dict[str, Any]:
        """The fields of a line about them. A member's lines outlast the entry."""
        by_entry = self.name or self.pupil_number or self.is_pupil
        return {"entry": self} if by_entry else {"subject_id": self.user_id}

    @property
    def is_gone(self) -> bool:
        return self.status in self.GONE

    @property
    def shown_status(self) -> Status | Literal["banned", "annulled"]:
        """The status, unless staff have overruled it, which they may do long after the end."""
        if self.is_annulled:
            return "annulled"
        return "banned" if self.profile and self.profile.is_banned else self.Status(self.status)
