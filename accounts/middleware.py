from django.contrib import auth, messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts.authentication import authenticated_user
from accounts.models import User
from accounts.services import identity


class SessionRenewalMiddleware(MiddlewareMixin):
    """Renews the log-in once a day, so that a guest who keeps coming back is never forgotten."""

    def process_request(self, request: HttpRequest) -> None:
        today = timezone.now().date().isoformat()
        user = authenticated_user(request)
        if user and request.session.get("renewed") != today:
            request.session["renewed"] = today
            identity.record_visit(user)


class BanNoticeMiddleware(MiddlewareMixin):
    """Tells a banned user so, once, since a ban otherwise looks like being logged out."""

    def process_request(self, request: HttpRequest) -> None:
        if authenticated_user(request):
            request.session.pop("knows_of_ban", None)
            return
        user_id = request.session.get(auth.SESSION_KEY)
        if not user_id or "knows_of_ban" in request.session:
            return
        if User.objects.filter(pk=user_id, is_banned=True).exists():
            request.session["knows_of_ban"] = True
            messages.warning(request, _("This account is banned."))
