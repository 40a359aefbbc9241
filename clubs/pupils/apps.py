from typing import TYPE_CHECKING, Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.http import HttpRequest

if TYPE_CHECKING:
    from accounts.models import User


class PupilsConfig(AppConfig):
    name = "clubs.pupils"

    def ready(self) -> None:
        from accounts.pupils import real_name_readers
        from clubs.pupils import names

        real_name_readers.append(names.of_users)
        user_logged_in.connect(_end_log_in_with_browser)


def _end_log_in_with_browser(request: HttpRequest, user: "User", **signal: Any) -> None:
    """A school's computer passes to the next child."""
    if user.is_pupil:
        request.session.set_expiry(0)
