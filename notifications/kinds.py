"""Ready-made values for a `Kind`'s `holds`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from notifications.models import Holds, Notification

Subject = TypeVar("Subject", bound=Model)


def always(notifications: Sequence[Notification]) -> Sequence[Notification]:
    """For something that has happened, and cannot be undone."""
    return notifications


def judged_by(
    subjects: QuerySet[Subject],
    test: Callable[[Notification, Subject], object],
    id_of: Callable[[Notification], object] = lambda notification: notification.page_id,
) -> Holds:
    """Makes a `holds` that loads each notification's subject, all in one query, and tests it.

    One whose subject is not among `subjects` does not hold.
    """

    def holds(notifications: Sequence[Notification]) -> list[Notification]:
        ids = [str(id_of(each)) for each in notifications]
        found = {str(pk): subject for pk, subject in subjects.in_bulk(set(ids)).items()}
        pairs = zip(notifications, map(found.get, ids), strict=True)
        return [each for each, subject in pairs if subject and test(each, subject)]

    return holds
