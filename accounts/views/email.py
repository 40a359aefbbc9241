"""A member's e-mail address."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts import forms, links, rate_limits
from accounts.models import User
from accounts.requests import member_required, post_data, refused, require_form_methods, site_url_of
from accounts.services import mail, outbox
from accounts.services.outbox import Delivery

_DELIVERIES = {
    Delivery.SENT: gettext_lazy(
        "We have sent a link to %(address)s. Open it within three days to confirm the address. "
        "Until then, that address cannot reset your password."
    ),
    Delivery.FAILED: gettext_lazy(
        "The link to confirm %(address)s could not be sent. "
        "Check the address under Settings, E-mail, and send the link again."
    ),
    Delivery.UNKNOWN: gettext_lazy(
        "The mail server is not answering, so the link to confirm %(address)s may not come. "
        "You can send it again under Settings, E-mail."
    ),
}


@require_form_methods
@member_required
def change_email(request: HttpRequest, member: User) -> HttpResponse:
    initial = {"email": member.unconfirmed_email or member.email}
    form = forms.ChangeEmailForm(member, post_data(request), initial=initial)
    if not form.is_valid():
        context = {"form": form, "has_mail": outbox.is_set_up()}
        return render(request, "accounts/email.html", context)
    address = form.cleaned_data["email"]
    if not address:
        mail.forget_address(member)
        messages.info(request, _("Your account has no address now."))
    elif address.lower() == member.email:
        links.revoke(member)
        messages.info(request, _("Your address stays as it was."))
    else:
        _report(request, address, mail.ask_to_change(member, address, site_url_of(request)))
    return redirect("accounts:email")


@require_POST
@member_required
def resend_confirmation(request: HttpRequest, member: User) -> HttpResponse:
    if member.unconfirmed_email:
        ask_to_confirm(request, member)
    return redirect("accounts:email")


@require_safe
def confirm_email(request: HttpRequest, token: str) -> HttpResponse:
    if not mail.confirm(token):
        return refused(request, _("This link is out of date. Ask for a new one."))
    messages.info(request, _("Your address is confirmed."))
    return redirect("/")


def ask_to_confirm(request: HttpRequest, member: User) -> None:
    """Sends the link for the member's unconfirmed address, and says on the next page if it went."""
    address = member.unconfirmed_email
    if not outbox.is_set_up():
        text = _(
            "This site is not set up to send mail, so %(address)s cannot be confirmed, "
            "and cannot reset your password."
        )
        messages.warning(request, text % {"address": address})
        return
    try:
        _report(request, address, mail.ask_to_confirm(member, site_url_of(request)))
    except rate_limits.RateLimitExceeded as error:
        text = _("No link was sent to confirm %(address)s. Send it later under Settings, E-mail.")
        messages.warning(request, f"{text % {'address': address}} {error}")


def _report(request: HttpRequest, address: str, delivery: Delivery) -> None:
    level = messages.INFO if delivery is Delivery.SENT else messages.WARNING
    messages.add_message(request, level, _DELIVERIES[delivery] % {"address": address})
