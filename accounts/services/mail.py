"""Confirming, changing and removing an address, and resetting a password through it."""

from django.db import transaction
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts import links, rate_limits
from accounts.links import reset_path
from accounts.models import User
from accounts.services import outbox
from accounts.services.outbox import Delivery


def ask_to_change(member: User, address: str, site: str) -> Delivery:
    """The old address stays in force until the new one is confirmed. Raises `RateLimitExceeded`."""
    _count_mail(member, address)
    with transaction.atomic():
        links.revoke(member)
        member.unconfirmed_email = address
        member.save(update_fields=["unconfirmed_email"])
    _notify(member, _("A request to change your address for Kropki"), "change_asked")
    return _send_confirmation(member, site)


def ask_to_confirm(member: User, site: str) -> Delivery:
    """Sends a link to the unconfirmed address. Raises `RateLimitExceeded`."""
    _count_mail(member, member.unconfirmed_email)
    return _send_confirmation(member, site)


def confirm(token: str) -> bool:
    """A link that has worked says so again, since a mail scanner may have opened it first."""
    if (link := links.read_confirmation(token)) is None:
        return False
    unrevoked = User.objects.filter(pk=link.user_id, link_generation=link.generation)
    address = link.address.lower()
    before = unrevoked.first()
    waiting = unrevoked.filter(unconfirmed_email=link.address)
    if before and waiting.update(email=address, unconfirmed_email="") and before.email != address:
        _notify(before, _("Your address for Kropki is changed"), "changed")
    return unrevoked.filter(email=address).exists()


def forget_address(member: User) -> None:
    with transaction.atomic():
        links.revoke(member)
        User.objects.filter(pk=member.pk).update(email="")
    _notify(member, _("Your address for Kropki is removed"), "removed")


def offer_reset(address: str, site: str) -> None:
    """Returns, or raises `RateLimitExceeded`, alike whether or not anyone has the address."""
    # Counted apart from confirmations, whose number would tell that the address is in use.
    rate_limits.hit("mails", "reset", address.lower())
    for member in User.objects.filter(email=address.lower(), is_banned=False):
        body = _letter("reset", member, site + reset_path(member))
        outbox.send_later(member.email, _("A new password for Kropki"), body)


def _count_mail(member: User, address: str) -> None:
    rate_limits.hit("mails", str(member.pk))
    rate_limits.hit("mails", address.lower())


def _send_confirmation(member: User, site: str) -> Delivery:
    body = _letter("confirm", member, site + links.confirmation_path(member))
    return outbox.send(member.unconfirmed_email, _("Confirm your address for Kropki"), body)


def _notify(member: User, subject: str, template: str) -> None:
    """Writes to the confirmed address. No rate limits it, so an intruder cannot silence it."""
    if member.email and outbox.is_set_up():
        outbox.send_later(member.email, subject, _letter(template, member))


def _letter(template: str, member: User, link: str = "") -> str:
    return render_to_string(f"mail/{template}.txt", {"nick": member.nick, "link": link})
