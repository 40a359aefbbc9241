"""What one person's data is, and how it is exported, deleted and merged from a guest.

Each app's `personal_data.py` registers every column of its models that points to a user.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from datetime import date
from enum import Enum, auto
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Exists, Model, OuterRef, QuerySet

from accounts.models import DeletedAccount, User
from kropki.serial import Json
from runtime import task_queue

_BATCH_SIZE = 500

Exporter = Callable[[QuerySet[Any]], Json]
File = tuple[str, Iterable[bytes]]
"""A name in the archive, and the content in parts."""


class Merge(Enum):
    MOVE = auto()
    MOVE_UNLESS_BOT = auto()
    """For what must not pass from a person to a bot, such as a seat."""
    LEAVE = auto()
    """A guest has no such rows, or they are not to follow."""


@dataclass(frozen=True)
class UserColumn:
    model: type[Model]
    name: str
    _: KW_ONLY
    export: Exporter | None
    """Turns the user's rows into keys of `account.json`. None for rows that are someone else's."""
    merge: Merge | Callable[[User, User], object]
    """What becomes of a guest's rows at a log-in. A function takes the guest and the member."""
    files: Callable[[User], Iterable[File]] = lambda user: ()
    """It is called before the download begins, so it may refuse, and is read as that goes on."""
    on_delete: Callable[[User], object] | None = None
    """Called before the user is deleted, for whatever the foreign key's own rule does not do."""
    stand_in: str = ""
    """The column that then points to their `DeletedAccount`, for rows that staff still need."""
    keeps_guest: bool = False
    """Whether a guest who has such a row is kept however long they stay away."""

    def rows_of(self, user: User | OuterRef) -> QuerySet[Any]:
        return self.model._default_manager.filter(**{self.name: user})

    def exists(self) -> Exists:
        """For filtering users by whether they have such a row."""
        return Exists(self.rows_of(OuterRef("pk")))


COLUMNS: list[UserColumn] = []


def register(*columns: UserColumn) -> None:
    """Columns are merged and deleted in this order, and apps in that of `INSTALLED_APPS`."""
    COLUMNS.extend(columns)


def table(key: str, *fields: str) -> Exporter:
    """Exports the rows as a list under `key`, with these fields or else with all."""
    return lambda rows: {key: list(rows.values(*fields))}


def one_by_one(rows: QuerySet[Any]) -> Iterator[Any]:
    """Reads each row by a query of its own, because no cursor outlives a part of a download."""
    for pk in list(rows.values_list("pk", flat=True)):
        yield from rows.filter(pk=pk)


def export(user: User) -> Json:
    parts = (
        column.export(column.rows_of(user).order_by("pk")) for column in COLUMNS if column.export
    )
    return {key: value for part in parts for key, value in part.items()}


@transaction.atomic
def delete(user: User) -> None:
    deleted = DeletedAccount.objects.create_for(user)
    for column in COLUMNS:
        if column.on_delete:
            column.on_delete(user)
        if column.stand_in:
            column.rows_of(user).update(**{column.stand_in: deleted})
    task_queue.cancel_for_user(user.pk)
    # Locked in full, so that no row comes to point to the user once theirs have been collected.
    list(User.objects.select_for_update().filter(pk=user.pk))
    user.delete()


def delete_idle_guests(seen_before: date) -> None:
    keeping = (~column.exists() for column in COLUMNS if column.keeps_guest)
    idle = User.objects.filter(*keeping, is_guest=True, seen_on__lt=seen_before)
    for column in COLUMNS:
        if column.on_delete or column.stand_in:
            for guest in idle.filter(column.exists()):
                delete(guest)
    # The rest leave nothing behind, and may be many.
    while batch := list(idle.values_list("pk", flat=True)[:_BATCH_SIZE]):
        idle.filter(pk__in=batch).delete()


@transaction.atomic
def merge(guest: User, member: User) -> None:
    """For a guest who logs in. One who signs up needs none of this, being the same user."""
    # Locked, so that no game of either starts meanwhile.
    both = User.objects.filter(pk__in=[guest.pk, member.pk]).order_by("pk")
    if sum(user.is_guest for user in both.select_for_update(no_key=True)) != 1:
        # The guest has just signed up in another tab.
        return
    for column in COLUMNS:
        if callable(how := column.merge):
            how(guest, member)
        elif how is Merge.MOVE or (how is Merge.MOVE_UNLESS_BOT and not member.is_bot):
            move(column.rows_of(guest), **{column.name: member})


def move(rows: QuerySet[Any], **owner: Model) -> None:
    """Updates the rows, but leaves those that a constraint refuses.

    So the member's own row wins, and nobody comes to play, invite or follow themselves.
    """
    if not _try_update(rows, owner):
        for pk in list(rows.values_list("pk", flat=True)):
            _try_update(rows.filter(pk=pk), owner)


def _try_update(rows: QuerySet[Any], values: dict[str, Model]) -> bool:
    with suppress(IntegrityError), transaction.atomic():
        rows.update(**values)
        return True
    return False
