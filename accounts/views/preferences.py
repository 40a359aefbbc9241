from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from accounts.preferences import PreferencesForm, preferences_of
from accounts.requests import post_data, require_form_methods
from accounts.services import identity


@require_form_methods
def preferences(request: HttpRequest) -> HttpResponse:
    current = preferences_of(request)
    form = PreferencesForm(post_data(request), initial=current)
    if not form.is_valid():
        return render(request, "accounts/preferences.html", {"form": form})
    changed = {name: value for name, value in form.cleaned_data.items() if value}
    identity.save_preferences(request, current | changed)
    next_url = request.GET.get("next", "")
    if url_has_allowed_host_and_scheme(next_url, allowed_hosts=None) and next_url.startswith("/"):
        return redirect(next_url)
    messages.info(request, _("Saved."))
    return redirect("accounts:preferences")
