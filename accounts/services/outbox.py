"""Hands letters to the mail server. No other module sends mail."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)

MAX_WAIT_SECONDS = 5
_senders = ThreadPoolExecutor(4, "mail")


class Delivery(Enum):
    SENT = auto()
    FAILED = auto()
    # The mail server has not answered yet, and may still take the letter.
    UNKNOWN = auto()


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def send_later(address: str, subject: str, body: str) -> Future[Delivery]:
    """Returns at once, so that a request's duration does not tell whether it sent anything."""
    return _senders.submit(_deliver, address, subject, body)


def send(address: str, subject: str, body: str) -> Delivery:
    """Waits a little for the mail server's answer, for a page that has to report it."""
    delivery = send_later(address, subject, body)
    try:
        return delivery.result(MAX_WAIT_SECONDS)
    except TimeoutError:
        return Delivery.FAILED if delivery.cancel() else Delivery.UNKNOWN


def _deliver(address: str, subject: str, body: str) -> Delivery:
    try:
        send_mail(subject, body, None, [address])
    except (OSError, ValueError) as error:
        # Not the error's text, which may quote the address.
        logger.warning("Mail could not be sent: %s", type(error).__name__)
        return Delivery.FAILED
    return Delivery.SENT
