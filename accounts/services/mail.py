"""Confirming an address, and resetting a password through it."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import rates
from accounts.models import User

logger = logging.getLogger(__name__)

TIME_TO_CONFIRM = timedelta(days=3)
_SALT = "confirm e-mail"
# Apart from the request, so that its duration does not tell whether an address is known.
_postman = ThreadPoolExecutor(2, "mail")


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def ask_to_confirm(member: User, address: str, site: str) -> None:
    """The old address stays in force until the new one is confirmed."""
    rates.spend("mails", str(member.pk))
    rates.spend("mails", address.lower())
    User.objects.filter(pk=member.pk).update(unconfirmed_email=address)
    token = signing.dumps([member.pk, address], salt=_SALT)
    link = site + reverse("accounts:confirm-email", args=[token])
    _send(address, _("Confirm your address for Kropki"), "confirm", member, link)


def confirm(token: str) -> bool:
    try:
        user_id, address = signing.loads(token, salt=_SALT, max_age=TIME_TO_CONFIRM)
    except signing.BadSignature:
        return False
    member = User.objects.filter(pk=user_id)
    member.filter(unconfirmed_email=address).update(email=address.lower(), unconfirmed_email="")
    return member.filter(email=address.lower()).exists()


def forget_address(member: User) -> None:
    User.objects.filter(pk=member.pk).update(email="", unconfirmed_email="")


def offer_reset(address: str, site: str) -> None:
    """Says nothing of whether anyone has the address."""
    with suppress(rates.TooOften):
        rates.spend("mails", address.lower())
        for member in User.objects.filter(email=address.lower(), is_banned=False):
            link = site + reset_path(member)
            _send(member.email, _("A new password for Kropki"), "reset", member, link)


def reset_path(member: User) -> str:
    return reverse("accounts:reset", args=[member.pk, default_token_generator.make_token(member)])


def _send(address: str, subject: str, template: str, member: User, link: str) -> None:
    body = render_to_string(f"mail/{template}.txt", {"nick": member.nick, "link": link})
    _postman.submit(_deliver, address, subject, body)


def _deliver(address: str, subject: str, body: str) -> None:
    try:
        send_mail(subject, body, None, [address])
    except (OSError, ValueError) as error:
        # Not the error's text, which may quote the address.
        logger.warning("Mail could not be sent: %s", type(error).__name__)
