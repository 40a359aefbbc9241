"""Changing a password, and resetting a forgotten one."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import forms, links, rate_limits, repeats
from accounts.models import SiteSettings, User
from accounts.requests import (
    member_of_repeat,
    member_required,
    post_data,
    require_form_methods,
    site_url_of,
)
from accounts.services import identity, mail
from accounts.stale_pages import for_any_page
from runtime.posts import accepts

_CHANGED = gettext_lazy(
    "Your password has been changed, and your other devices have been logged out."
)


@for_any_page
@require_form_methods
@accepts(forms.ChangePasswordForm)
def change_password(request: HttpRequest) -> HttpResponseBase:
    if _log_in_if_repeat(request):
        return redirect("accounts:password")
    return _change_password(request)


@member_required
def _change_password(request: HttpRequest, member: User) -> HttpResponse:
    form = forms.ChangePasswordForm(member, post_data(request))
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    renew_log_in = partial(identity.renew_log_in, request, member)
    _set_password(request, member, form.cleaned_data["password1"], renew_log_in)
    return redirect("accounts:password")


@for_any_page
@require_form_methods
@accepts(forms.PasswordResetForm)
def forgotten_password(request: HttpRequest) -> HttpResponse:
    """Answers alike whether or not anyone has the address, and so never says that a letter went."""
    form = forms.PasswordResetForm(post_data(request))
    if not (mail.is_configured() and form.is_valid()):
        context = {"has_mail": mail.is_configured(), "contact": SiteSettings.current().contact}
        return render(request, "accounts/forgotten.html", context | {"form": form})
    address = form.cleaned_data["email"].lower()
    rate_limits.hit("password_resets", rate_limits.client_ip(request))
    # Counted apart from confirmations, whose number would tell that the address is in use.
    rate_limits.hit("mails", "reset", address)
    with transaction.atomic():
        members = User.objects.filter(email=address, is_banned=False).order_by("pk")
        due = [member for member in members if repeats.is_first_for(request, member)]
        # A task is queued for a stand-in who gets no letter, so that the time taken tells nothing.
        for member in due or [User(pk=0)]:
            mail.queue_password_reset(member, site_url_of(request))
    text = _(
        "If a member has confirmed that address, we will try to send a link to it. "
        "If none comes in a few minutes, ask again, or write to whoever runs this site."
    )
    messages.info(request, text)
    return redirect("accounts:login")


@for_any_page
@sensitive_post_parameters()
@never_cache
@require_form_methods
@accepts(forms.NewPasswordForm)
def reset_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    """Answers at the link itself. Django's view would redirect first, and lose a post to it."""
    if _log_in_if_repeat(request):
        return redirect("/")
    member = User.objects.filter(pk=user_id, is_guest=False, is_banned=False).first()
    if not (member and links.reset_tokens.check_token(member, token)):
        raise links.LinkExpired
    form = forms.NewPasswordForm(post_data(request))
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "member": member})
    _set_password(request, member, form.cleaned_data["password1"])
    identity.log_in(request, member)
    return redirect("/")


def _set_password(
    request: HttpRequest, member: User, password: str, after_save: Callable[[], None] | None = None
) -> None:
    waiting_address, had_tokens = member.unconfirmed_email, member.tokens.exists()
    User.objects.filter(pk=member.pk).update(last_command_id=repeats.log_in_command_id(request))
    identity.set_password(member, password, after_save)
    messages.info(request, _CHANGED)
    if waiting_address:
        text = _(
            "The request to use %(address)s is cancelled. "
            "If it was yours, enter the address again under Settings, E-mail."
        )
        messages.warning(request, text % {"address": waiting_address})
    if had_tokens:
        messages.warning(
            request, _("Your tokens have been revoked. Create new ones for your programs.")
        )


def _log_in_if_repeat(request: HttpRequest) -> bool:
    """A new password ends the log-in that set it. If the answer is lost, so is the next one."""
    if member := member_of_repeat(request):
        identity.log_in(request, member)
        messages.info(request, _CHANGED)
    return member is not None
