from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from accounts.preferences import PreferencesForm, preferences_of
from accounts.requests import form_methods, posted
from accounts.services import identity


@form_methods
def preferences(request: HttpRequest) -> HttpResponse:
    current = preferences_of(request)
    form = PreferencesForm(posted(request), initial=current)
    if not form.is_valid():
        return render(request, "accounts/preferences.html", {"form": form})
    changed = {name: value for name, value in form.cleaned_data.items() if value}
    identity.choose_preferences(request, current | changed)
    onward = request.GET.get("next", "")
    if url_has_allowed_host_and_scheme(onward, allowed_hosts=None) and onward.startswith("/"):
        return redirect(onward)
    messages.info(request, _("Saved."))
    return redirect("accounts:preferences")
