"""Changing a password, and resetting a forgotten one."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import forms, links, rate_limits
from accounts.models import User
from accounts.requests import member_required, post_data, refused, require_form_methods, site_url_of
from accounts.services import identity, mail, outbox


@require_form_methods
@member_required
def change_password(request: HttpRequest, member: User) -> HttpResponse:
    form = forms.ChangePasswordForm(member, post_data(request))
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    with transaction.atomic():
        _set_password(request, member, form.cleaned_data["password1"])
        update_session_auth_hash(request, member)
    return redirect("accounts:password")


@require_form_methods
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = forms.ForgottenPasswordForm(post_data(request))
    if not (outbox.is_set_up() and form.is_valid()):
        context = {"form": form, "has_mail": outbox.is_set_up()}
        return render(request, "accounts/forgotten.html", context)
    rate_limits.hit("password_resets", rate_limits.client_ip(request))
    mail.offer_reset(form.cleaned_data["email"], site_url_of(request))
    # Whether the letter went would tell whether anyone has the address.
    text = _(
        "If a member has confirmed that address, we will try to send a link to it. "
        "If none comes in a few minutes, ask again, or write to whoever runs this site."
    )
    messages.info(request, text)
    return redirect("accounts:login")


@require_form_methods
@never_cache
def reset_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    member = User.objects.filter(pk=user_id, is_guest=False, is_banned=False).first()
    if member is None or not links.reset_tokens.check_token(member, token):
        return refused(request, _("This link is out of date. Ask for a new one."))
    form = forms.NewPasswordForm(post_data(request))
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "member": member})
    _set_password(request, member, form.cleaned_data["password1"])
    identity.log_in(request, member)
    return redirect("/")


def _set_password(request: HttpRequest, member: User, password: str) -> None:
    unconfirmed = member.unconfirmed_email
    identity.set_password(member, password)
    messages.info(request, _("Your password is changed, and your other devices are logged out."))
    if unconfirmed:
        text = _(
            "The request to use %(address)s is cancelled. "
            "If it was yours, enter the address again under Settings, E-mail."
        )
        messages.warning(request, text % {"address": unconfirmed})
