"""A member's e-mail address."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts import forms, links, rate_limits
from accounts.models import User
from accounts.repeats import is_first_for
from accounts.requests import member_required, post_data, require_form_methods, site_url_of
from accounts.services import mail
from accounts.services.mail import Delivery
from runtime.posts import accepts

_DELIVERY_MESSAGES = {
    Delivery.SENT: gettext_lazy(
        "We have sent a link to %(address)s. Open it within three days to confirm the address. "
        "Until then, that address cannot reset your password."
    ),
    Delivery.QUEUED: gettext_lazy(
        "The link to confirm %(address)s is waiting to be sent. Until you open it, that address "
        "cannot reset your password. You can check on it under Settings, E-mail."
    ),
    Delivery.RETRYING: gettext_lazy(
        "The link to confirm %(address)s could not be sent. We will keep trying for some hours. "
        "Check the address under Settings, E-mail."
    ),
    Delivery.FAILED: gettext_lazy(
        "The link to confirm %(address)s could not be sent. "
        "Check the address under Settings, E-mail, and send the link again."
    ),
}


@require_form_methods
@member_required
@accepts(forms.ChangeEmailForm)
def change_email(request: HttpRequest, member: User) -> HttpResponse:
    initial = {"email": member.unconfirmed_email or member.email}
    form = forms.ChangeEmailForm(member, post_data(request), initial=initial)
    if not form.is_valid():
        status = {"has_mail": mail.is_configured(), "delivery": mail.delivery_of(member)}
        return render(request, "accounts/email.html", {"form": form, **status})
    address = form.cleaned_data["email"]
    if not address:
        with transaction.atomic():
            if is_first_for(request, member):
                mail.remove_address(member)
        messages.info(request, _("Your e-mail address has been removed."))
    elif address.lower() == member.email:
        links.revoke(member)
        messages.info(request, _("Your address has not changed."))
    else:
        with transaction.atomic():
            if is_first_for(request, member):
                mail.request_change(member, address, site_url_of(request))
        report_delivery(request, User.objects.get(pk=member.pk))
    return redirect("accounts:email")


@require_POST
@member_required
def resend_confirmation(request: HttpRequest, member: User) -> HttpResponse:
    with transaction.atomic():
        is_queued = not is_first_for(request, member) or queue_confirmation(request, member)
    if is_queued:
        report_delivery(request, User.objects.get(pk=member.pk))
    return redirect("accounts:email")


@require_safe
def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    mail.confirm_address(token)
    messages.info(request, _("Your address is confirmed."))
    return redirect("/")


def queue_confirmation(request: HttpRequest, member: User) -> bool:
    """Returns whether a link was queued for an unconfirmed address. The next page says why not."""
    if not (address := member.unconfirmed_email):
        return False
    if not mail.is_configured():
        text = _(
            "This site is not set up to send mail, so %(address)s cannot be confirmed, "
            "and cannot reset your password."
        )
        messages.warning(request, text % {"address": address})
        return False
    try:
        mail.request_confirmation(member, site_url_of(request))
    except rate_limits.RateLimitExceeded as error:
        text = _("No link was sent to confirm %(address)s. Send it later under Settings, E-mail.")
        messages.warning(request, f"{text % {'address': address}} {error}")
        return False
    return True


def report_delivery(request: HttpRequest, member: User) -> None:
    """Says on the next page what became of a queued confirmation. Call it after the commit."""
    if delivery := mail.wait_for_delivery(member):
        level = messages.INFO if delivery is Delivery.SENT else messages.WARNING
        text = _DELIVERY_MESSAGES[delivery] % {"address": member.unconfirmed_email}
        messages.add_message(request, level, text)
