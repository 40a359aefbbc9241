"""A member's password and e-mail address."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import forms, rates
from accounts.models import User
from accounts.requests import for_members, form_methods, posted, refused, site_address
from accounts.services import identity, mail


@form_methods
@for_members
def change_password(request: HttpRequest, member: User) -> HttpResponse:
    form = forms.ChangePasswordForm(member, posted(request))
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    with transaction.atomic():
        identity.set_password(member, form.cleaned_data["password1"])
        update_session_auth_hash(request, member)
    messages.info(request, _("Your password is changed, and your other devices are logged out."))
    return redirect("accounts:password")


@form_methods
@for_members
def change_email(request: HttpRequest, member: User) -> HttpResponse:
    initial = {"email": member.unconfirmed_email or member.email}
    form = forms.ChangeEmailForm(member, posted(request), initial=initial)
    if form.is_valid():
        if not (address := form.cleaned_data["email"]):
            mail.forget_address(member)
            return redirect("accounts:email")
        if mail.is_set_up():
            mail.ask_to_confirm(member, address, site_address(request))
            messages.info(request, _("We have sent you a link. Open it to confirm the address."))
            return redirect("accounts:email")
    return render(request, "accounts/email.html", {"form": form, "has_mail": mail.is_set_up()})


@require_safe
def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    if not mail.confirm(token):
        return refused(request, _("This link is out of date. Ask for a new one."))
    messages.info(request, _("Your address is confirmed."))
    return redirect("/")


@form_methods
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = forms.ForgottenPasswordForm(posted(request))
    if not (mail.is_set_up() and form.is_valid()):
        context = {"form": form, "has_mail": mail.is_set_up()}
        return render(request, "accounts/forgotten.html", context)
    rates.spend("password_resets", rates.address_of(request))
    mail.offer_reset(form.cleaned_data["email"], site_address(request))
    messages.info(request, _("If a member has confirmed that address, a link is on its way to it."))
    return redirect("accounts:login")


@form_methods
@never_cache
def reset_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    member = User.objects.filter(pk=user_id, is_guest=False, is_banned=False).first()
    if member is None or not default_token_generator.check_token(member, token):
        return refused(request, _("This link is out of date. Ask for a new one."))
    form = forms.NewPasswordForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "member": member})
    identity.set_password(member, form.cleaned_data["password1"])
    identity.log_in(request, member)
    messages.info(request, _("Your password is changed, and your other devices are logged out."))
    return redirect("/")
