from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.authentication import authenticated_user


def admin_login(request: HttpRequest) -> HttpResponse:
    """Where the admin sends all who are not staff. The log-in form would send a member back."""
    user = authenticated_user(request)
    if user and not (user.is_guest or user.is_staff):
        raise PermissionDenied(_("These pages are for the site's staff, and you are not staff."))
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
