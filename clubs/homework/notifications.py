from collections.abc import Sequence
from datetime import date

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from clubs.homework.models import Homework
from notifications.models import Kind, Notification
from notifications.services import Draft, notify_many


def tell_pupils(homework: Homework) -> None:
    data = {"homework": homework.pk, "due_on": homework.due_on.isoformat()}
    pupils = User.objects.filter(classroom=homework.club_id).values_list("pk", flat=True)
    notify_many(Draft(HOMEWORK, pk, homework.list_url, data=data) for pk in pupils)


def _describe(notification: Notification) -> str:
    day = date_format(date.fromisoformat(notification.data["due_on"]), "j E")
    return _("You have homework, due on %(date)s.") % {"date": day}


def _holds(notifications: Sequence[Notification]) -> list[Notification]:
    """Until it is due, and while the reader is a pupil of its class."""
    current = Homework.objects.filter(
        pk__in={each.data["homework"] for each in notifications}, due_at__gt=timezone.now()
    )
    pairs = set(current.values_list("pk", "club__pupils"))
    return [each for each in notifications if (each.data["homework"], each.user_id) in pairs]


HOMEWORK = Kind(
    "homework", gettext_lazy("Homework"), _describe, holds=_holds, is_for=lambda user: user.is_pupil
)
