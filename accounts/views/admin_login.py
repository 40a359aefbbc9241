from http import HTTPStatus

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.authentication import authenticated_user
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal


def admin_login(request: HttpRequest) -> HttpResponse:
    """The admin's log-in page. It refuses a member, whom the log-in form would send back here."""
    user = authenticated_user(request)
    if user and not (user.is_guest or user.is_staff):
        text = gettext_noop("These pages are for the site's staff, and you are not staff.")
        raise Refusal(Sentence(text), "staff-only", HTTPStatus.FORBIDDEN)
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
