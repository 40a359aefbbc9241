from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import rate_limits
from accounts.forms import CurrentPasswordForm
from accounts.models import SiteSettings, User
from accounts.pupils import NotForPupils
from accounts.requests import post_data, require_form_methods, user_required
from accounts.services import identity
from players.archive import stream_archive
from players.services import deletion
from runtime.posts import accepts


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "players/privacy.html", {"site": SiteSettings.current()})


@require_safe
@never_cache
@user_required
def download(request: HttpRequest, user: User) -> StreamingHttpResponse:
    rate_limits.hit("exports", rate_limits.client_ip(request))
    headers = {"Content-Disposition": 'attachment; filename="kropki-data.zip"'}
    return StreamingHttpResponse(stream_archive(user), "application/zip", headers=headers)


@require_form_methods
@user_required
@accepts(CurrentPasswordForm)
def delete_account(request: HttpRequest, user: User) -> HttpResponse:
    if user.is_pupil and request.method == "POST":
        raise NotForPupils
    form = CurrentPasswordForm(user, post_data(request))
    if not form.is_valid():
        return render(request, "players/own_data.html", {"form": form})
    deletion.delete_account(User.objects.get(pk=user.pk))
    identity.log_out(request)
    messages.info(request, _("Your account has been deleted."))
    return redirect("/")
