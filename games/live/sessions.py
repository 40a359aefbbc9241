"""Log-ins that have ended, whose sockets must close."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from runtime import timestamps

_LOG_OUT_WINDOW = timedelta(minutes=1)


def recent_log_outs() -> dict[int, int]:
    """Maps the id of each user who lost a log-in within the last minute to when that was."""
    # Not later ones: they are from before the system's clock was set back.
    now = timezone.now()
    users = User.objects.filter(sockets_closed_at__range=(now - _LOG_OUT_WINDOW, now))
    rows = users.values_list("pk", "sockets_closed_at")
    return {pk: timestamps.from_datetime(at) for pk, at in rows if at}
