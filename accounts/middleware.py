from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin


class KeepLoggedIn(MiddlewareMixin):
    """Renews the log-in once a day, so that a guest who keeps coming back is never forgotten."""

    def process_request(self, request: HttpRequest) -> None:
        today = timezone.now().date().isoformat()
        if request.user.is_authenticated and request.session.get("renewed") != today:
            request.session["renewed"] = today
