from __future__ import annotations

from datetime import date
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Func, Q, Value
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import nicks


class Bytewise(Func):
    """A text compared by its bytes, so that those with one prefix are one range of an index."""

    template = "%(expressions)s"

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template='%(expressions)s COLLATE "C"', **context)


class UserManager(BaseUserManager["User"]):
    def pupils(self) -> models.QuerySet[User]:
        return self.filter(classroom__isnull=False)

    def find(self, user_id: int | None) -> User | None:
        return self.filter(pk=user_id).first() if user_id else None

    def with_nick(self, nick: str) -> models.QuerySet[User]:
        return self.filter(nick_key=nicks.key_of(nick)) if nick.isprintable() else self.none()

    def with_similar_nick(self, nick: str) -> models.QuerySet[User]:
        """The users who have this nick, or one that looks like it."""
        return self.filter(
            Q(nick_key=nicks.key_of(nick)) | Q(nick_skeleton=nicks.skeleton_of(nick))
        )

    def search(
        self, known: models.QuerySet[User], key: str, limit: int, *, is_prefix: bool = False
    ) -> list[User]:
        """Finds those whose `search_key` starts with `key`, and then those with it further on.

        It looks only among `known`. Members come before guests, and the banned are left out.
        """
        users = known.alias(key=Bytewise("search_key")).filter(is_banned=False).order_by("key")
        # Search keys are ASCII. No index can find a text inside one, so that reads the whole index.
        starts = Q(key__gte=key, key__lt=f"{key}\x7f")
        ids: list[int] = []
        for matches in [starts] if is_prefix else [starts, Q(key__contains=key) & ~starts]:
            for is_guest in (False, True):
                # A plain False becomes `NOT is_guest`, for which SQLite uses no index.
                found = users.filter(matches, is_guest=Value(is_guest))
                ids += found.values_list("pk", flat=True)[: limit - len(ids)]
        by_id = self.in_bulk(ids)
        return [by_id[pk] for pk in ids if pk in by_id]

    def lock(self, *user_ids: int) -> None:
        """Locks the users' rows, so that what they do is judged one transaction at a time."""
        # In one order, so that two transactions that lock the same users cannot deadlock.
        list(self.select_for_update(no_key=True).filter(pk__in=user_ids).order_by("pk"))

    def get_by_natural_key(self, username: str | None) -> User:
        return self.with_nick(username or "").get()

    def create_superuser(self, nick: str, password: str | None = None) -> User:
        if self.with_similar_nick(nick).exists():
            raise ValidationError(_("That nick is taken. Choose another."))
        user = User(nick=nicks.member_nick(nick), is_staff=True)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    """A member, or a guest: a user with a starred nick and no password."""

    nick = models.CharField(_("Nick"), max_length=nicks.MAX_LENGTH + 1, unique=True)
    # Folding case can double a letter, as in ß.
    nick_key = models.CharField(max_length=2 * nicks.MAX_LENGTH + 1, unique=True, editable=False)
    nick_skeleton = models.TextField(db_index=True, editable=False)
    search_key = models.TextField(editable=False)
    # Set on a nick that looks like an older one, and was taken before that was refused.
    has_twin_nick = models.BooleanField(default=False, editable=False)
    # Only a confirmed address, since a password can be reset through it.
    email = models.EmailField(_("E-mail"), blank=True, db_index=True)
    unconfirmed_email = models.EmailField(blank=True)
    # The task that mails the latest link to that address, and when the mail server took it.
    confirmation_task_id = models.UUIDField(null=True, editable=False)
    confirmation_sent_at = models.DateTimeField(null=True, editable=False)
    # Raised to end every link that was mailed before.
    link_generation = models.PositiveIntegerField(default=0, editable=False)
    # The latest form that made this user, set their password or had a letter sent to them.
    last_command_id = models.UUIDField(null=True, unique=True, editable=False)
    is_guest = models.BooleanField(_("Guest"), default=False)
    is_bot = models.BooleanField(_("Bot"), default=False)
    is_staff = models.BooleanField(_("Staff"), default=False)
    # Set for a pupil: the class whose teachers manage the account. Protected, so that the end of a
    # class can never open its accounts up.
    classroom = models.ForeignKey(
        "Club",
        models.PROTECT,
        null=True,
        related_name="pupils",
        editable=False,
        db_index=False,
        verbose_name=_("Class"),
    )
    is_muted = models.BooleanField(_("Muted"), default=False)
    is_banned = models.BooleanField(_("Banned"), default=False)
    joined_at = models.DateTimeField(_("Joined"), default=timezone.now)
    # By the server's UTC, and never by the reader's time zone.
    seen_on = models.DateField(_("Last visit"), default=date.today)
    # Sockets that were opened before this are closed, in every process.
    sockets_closed_at = models.DateTimeField(null=True, db_index=True)
    preferences = models.JSONField(default=dict, blank=True)
    # A member's. Each is empty until their browser has named one, or they have chosen.
    language = models.CharField(max_length=16, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "nick"

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        indexes = [
            models.Index("is_guest", Bytewise("search_key"), "is_banned", name="user_search"),
            models.Index(name="guest_seen", fields=["seen_on"], condition=Q(is_guest=True)),
            models.Index(
                name="user_pupil", fields=["classroom"], condition=Q(classroom__isnull=False)
            ),
            # For the admin's filters.
            *(
                models.Index(name=f"user_{flag}", fields=["id", flag], condition=Q((flag, True)))
                for flag in ("is_bot", "is_staff", "is_muted", "is_banned")
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="only_guests_have_a_star",
                condition=Q(is_guest=True, nick__startswith=nicks.GUEST_MARK)
                | Q(is_guest=False) & ~Q(nick__startswith=nicks.GUEST_MARK),
            ),
            models.UniqueConstraint(
                name="no_look_alike_nicks",
                fields=["nick_skeleton"],
                condition=Q(has_twin_nick=False),
            ),
        ]

    def __str__(self) -> str:
        return nicks.marked(self.nick, self.is_bot)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.nick_key = nicks.key_of(self.nick)
        self.nick_skeleton = nicks.skeleton_of(self.nick)
        self.search_key = nicks.search_key(self.nick)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("players:profile", args=[self.nick])

    @property
    def is_pupil(self) -> bool:
        return self.classroom_id is not None

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """False while banned, so that Django treats the user's log-ins as a visitor's."""
        return not self.is_banned

    def has_perm(self, permission: str, target: object = None) -> bool:
        return self.has_module_perms("")

    def has_module_perms(self, app_label: str) -> bool:
        """Staff may do all that the admin offers, and nobody else any of it."""
        return self.is_staff and self.is_active


class FormerNick(models.Model):
    """A nick that staff have replaced. It is free, but its member can still log in with it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="former_nicks")
    nick_key = models.TextField(db_index=True)
