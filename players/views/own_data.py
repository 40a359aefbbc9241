from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import rates
from accounts.forms import OwnPasswordForm
from accounts.models import SiteSettings, User
from accounts.requests import for_users, form_methods, posted
from accounts.services import identity
from players.archive import archive_of
from players.services import erasure


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "players/privacy.html", {"site": SiteSettings.current()})


@require_safe
@never_cache
@for_users
def download(request: HttpRequest, user: User) -> HttpResponse:
    rates.spend("exports", rates.address_of(request))
    headers = {"Content-Disposition": 'attachment; filename="kropki-data.zip"'}
    return HttpResponse(archive_of(user), "application/zip", headers=headers)


@form_methods
@for_users
def delete_account(request: HttpRequest, user: User) -> HttpResponse:
    form = OwnPasswordForm(user, posted(request))
    if not form.is_valid():
        return render(request, "players/own_data.html", {"form": form})
    erasure.delete_account(User.objects.get(pk=user.pk))
    identity.log_out(request)
    messages.info(request, _("Your account is deleted."))
    return redirect("/")
