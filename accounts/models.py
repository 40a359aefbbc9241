from __future__ import annotations

from typing import Any, ClassVar

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import nicks


class UserManager(BaseUserManager["User"]):
    def called(self, nick: str) -> models.QuerySet[User]:
        return self.filter(nick_key=nicks.key_of(nick))

    def get_by_natural_key(self, username: str | None) -> User:
        return self.called(username or "").get()


class User(AbstractBaseUser, PermissionsMixin):
    """A member, or a guest: a user with a starred nick and no password."""

    nick = models.CharField(_("Nick"), max_length=nicks.LONGEST + 1, unique=True)
    # Folding case can double a letter, as in ß.
    nick_key = models.CharField(max_length=2 * nicks.LONGEST + 1, unique=True, editable=False)
    email = models.EmailField(_("E-mail"), blank=True)
    is_guest = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(default=timezone.now)
    preferences = models.JSONField(default=dict, blank=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "nick"

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="only_guests_have_a_star",
                condition=Q(is_guest=True, nick__startswith=nicks.GUEST_MARK)
                | Q(is_guest=False) & ~Q(nick__startswith=nicks.GUEST_MARK),
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.nick_key = nicks.key_of(self.nick)
        super().save(*args, **kwargs)
