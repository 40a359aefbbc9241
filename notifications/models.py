from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise

from accounts.models import Relationship, User

MAX_ENDPOINT_LENGTH = 2000

Holds = Callable[[Sequence["Notification"]], Iterable["Notification"]]


@dataclass(frozen=True)
class Kind:
    """A kind of notification. Making one registers it, so an app imports its own in `ready`."""

    name: str
    """It is stored, so it never changes."""
    label: StrOrPromise
    describe: Callable[[Notification], str]
    """Gives one sentence in the active language and time zone."""
    _: KW_ONLY
    holds: Holds
    """Picks those that are still true, whenever any are shown, counted, mailed or pushed.

    It runs every second for all who are online, so it makes a fixed number of queries.
    """
    timed_until: Callable[[Notification], datetime | None] = lambda notification: None
    """When it will be too late to act on it, or None if there is no hurry.

    A timed one is mailed at once, wakes a dozing phone, and is not pushed after that moment.
    """
    is_mailed_by_default: bool = False
    ignores_blocks: bool = False
    """For what the reader must know even of a blocked player, such as that a clock is running."""
    is_for: Callable[[User], bool] = lambda user: True
    """Whether the user could get one at all. Only then is it among their settings."""

    def __post_init__(self) -> None:
        KINDS[self.name] = self


KINDS: dict[str, Kind] = {}


class NotificationQuerySet(models.QuerySet["Notification"]):
    def current(self) -> list[Notification]:
        """Those that still hold. Whatever shows, counts or sends notifications reads them here."""
        found, by_kind = list(self._unblocked()), defaultdict(list)
        for each in found:
            by_kind[each.kind].append(each)
        holding = {each.pk for name, alike in by_kind.items() for each in KINDS[name].holds(alike)}
        return [each for each in found if each.pk in holding]

    def first_current(self, count: int) -> list[Notification]:
        """The first that still hold, without judging all the rest."""
        found: list[Notification] = []
        ids = list(self.values_list("pk", flat=True))
        for start in range(0, len(ids), count):
            found += self.filter(pk__in=ids[start : start + count]).current()
            if len(found) >= count:
                break
        return found[:count]

    def unread(self) -> list[Notification]:
        return self.filter(is_read=False).current()

    def to_deliver(self, *user_ids: int) -> NotificationQuerySet:
        own = self.filter(user__in=user_ids, user__is_banned=False)
        return own.select_related("user", "actor").order_by("pk")

    def _unblocked(self) -> NotificationQuerySet:
        """Leaves out what comes from a player whom the reader has blocked since."""
        blocks = Relationship.objects.filter(
            owner=OuterRef("user"), other=OuterRef("actor"), kind=Relationship.Kind.BLOCKS
        )
        vital = [name for name, kind in KINDS.items() if kind.ignores_blocks]
        return self.filter(Q(kind__in=vital) | ~Exists(blocks), kind__in=KINDS)


class Notification(models.Model):
    """A message to a user: the latest of its kind about a page. It is worded when it is shown."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications", db_index=False
    )
    kind = models.CharField(max_length=32)
    url = models.CharField(max_length=200)
    # Tells it from an earlier one of the same kind and page.
    key = models.CharField(max_length=64, blank=True)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    data = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)
    awaits_digest = models.BooleanField(default=False)

    objects = NotificationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_notification_a_page", fields=["user", "url", "kind"])
        ]
        indexes = [
            models.Index(name="notification_unread", fields=["user"], condition=Q(is_read=False)),
            models.Index(name="notification_age", fields=["created_at"]),
            models.Index(name="notification_inbox", fields=["user", "is_read", "-created_at"]),
        ]

    def __str__(self) -> str:
        return KINDS[self.kind].describe(self)

    @property
    def page_id(self) -> str:
        """The last part of its address, such as a game's id."""
        return self.url.rstrip("/").rpartition("/")[2]

    @property
    def timed_until(self) -> datetime | None:
        return KINDS[self.kind].timed_until(self)

    @property
    def actor_nick(self) -> str:
        return str(self.actor) if self.actor else gettext("(deleted account)")


class Subscriber(models.Model):
    """How a person wants to be told. Until they choose, each kind has its default."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    # Each maps the names of kinds to true or false.
    push = models.JSONField(default=dict)
    mail = models.JSONField(default=dict)
    # It holds for kinds that are added later too.
    is_unsubscribed = models.BooleanField(default=False)
    digest_due_at = models.DateTimeField(null=True, db_index=True)

    @classmethod
    def of(cls, user_id: int) -> Subscriber:
        return cls.of_each([user_id])[user_id]

    @classmethod
    def of_each(cls, user_ids: Collection[int]) -> dict[int, Subscriber]:
        stored = cls.objects.in_bulk(user_ids)
        return {pk: stored.get(pk) or cls(user_id=pk) for pk in user_ids}

    def wants_push(self, kind: Kind) -> bool:
        return bool(self.push.get(kind.name, True))

    def wants_mail(self, kind: Kind) -> bool:
        return self.mail.get(kind.name, kind.is_mailed_by_default) and not self.is_unsubscribed


class PushSubscription(models.Model):
    """One browser's address at its push service, and the keys to encrypt for it (RFC 8291)."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="push_subscriptions"
    )
    # The log-in that it ends with.
    session_key = models.CharField(max_length=40)
    endpoint = models.CharField(max_length=MAX_ENDPOINT_LENGTH, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    renewed_at = models.DateTimeField(default=timezone.now)
    # Its service no longer knows it. It stays, so that the browser's next visit replaces it.
    has_lapsed = models.BooleanField(default=False)
    throttled_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(name="subscription_of_log_in", fields=["session_key"])]


class PushKey(models.Model):
    """The site's one key for push services (RFC 8292). Here, workers and backups all have it."""

    private_key = models.CharField(max_length=64)
    public_key = models.CharField(max_length=100)
