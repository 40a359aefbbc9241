"""Hands letters to the mail server in the site's name, and reads its refusals (RFC 5321)."""

import re
import smtplib
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from email.utils import make_msgid, parseaddr, quote
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends import smtp

from accounts.links import site_url
from accounts.models import SiteSettings
from runtime import task_queue
from runtime.task_queue import PermanentFailure, Queue, Report, ServiceDown, TemporaryFailure
from runtime.task_store import StoredTask

_CLOSING_CODE = 421
_FIRST_PERMANENT_CODE = 500
_MAX_REASON_LENGTH = 200
# The other refusals are of the site's connection or log-in, which the operator can mend in time.
_REFUSALS_OF_A_LETTER = (
    smtplib.SMTPSenderRefused,
    smtplib.SMTPRecipientsRefused,
    smtplib.SMTPDataError,
)


class EmailBackend(smtp.EmailBackend):
    """Gives the site's host in EHLO and `Message-ID`, where Django gives the machine's name."""

    @property
    def connection_class(self) -> Callable[..., smtplib.SMTP]:  # type: ignore[override]
        def connect(*address: Any, **options: Any) -> smtplib.SMTP:
            options["local_hostname"] = _domain()
            return connection_class(*address, **options)

        connection_class = super().connection_class
        return connect

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for letter in email_messages:
            letter.extra_headers.setdefault("Message-ID", make_msgid(domain=_domain()))
        return super().send_messages(email_messages)


@dataclass
class _Session:
    """The one connection that a batch's letters share. The first letter opens it."""

    backend: Any
    has_sent: bool = False

    def send(self, letter: EmailMessage) -> None:
        self.backend.open()
        self.backend.send_messages([letter])
        self.has_sent = True


_session: ContextVar[_Session] = ContextVar("session")


def _send_batch(tasks: Sequence[StoredTask]) -> Report:
    _session.set(session := _Session(get_connection()))
    errors = task_queue.run_each(tasks).errors
    task_queue.release_connection()
    with suppress(OSError):
        session.backend.close()
    return Report(errors, was_served=session.has_sent)


# The privacy page gives the lifetime.
MAIL_QUEUE = Queue(
    "mail", slots=4, batch_size=10, pace_seconds=0.1, run=_send_batch, lifetime=timedelta(hours=8)
)


def deliver(letter: EmailMessage) -> None:
    """Call it only in a task of `MAIL_QUEUE`, which is retried unless it is refused for good."""
    name, sender = parseaddr(letter.from_email)
    letter.from_email = f'"{quote(name or str(SiteSettings.current()))}" <{sender}>'
    task_queue.release_connection()
    try:
        _session.get().send(letter)
    except smtplib.SMTPRecipientsRefused as error:
        raise _failure(letter, error, *next(iter(error.recipients.values()))) from None
    except smtplib.SMTPResponseException as error:
        raise _failure(letter, error, error.smtp_code, error.smtp_error) from None
    except (OSError, ValueError) as error:
        failure = ServiceDown if isinstance(error, OSError) else TemporaryFailure
        # Not the error's text, which may quote the address.
        raise failure(f"Mail could not be sent: {type(error).__name__}") from None


def _failure(letter: EmailMessage, error: OSError, code: int, reply: bytes | str) -> Exception:
    reason = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    mailboxes = "|".join(re.escape(each.rpartition("@")[0]) for each in letter.to)
    reason = re.sub(rf"\S*@\S*|\b(?:{mailboxes})\b", "…", reason, flags=re.IGNORECASE)
    text = f"The mail server answered {code} {' '.join(reason.split())[:_MAX_REASON_LENGTH]}"
    if code >= _FIRST_PERMANENT_CODE and isinstance(error, _REFUSALS_OF_A_LETTER):
        return PermanentFailure(text)
    is_of_recipient = isinstance(error, smtplib.SMTPRecipientsRefused) and code != _CLOSING_CODE
    return TemporaryFailure(text) if is_of_recipient else ServiceDown(text)


def _domain() -> str:
    """The site's host, or an address literal if it has no name."""
    host = urlsplit(site_url()).hostname or "localhost"
    try:
        address = ip_address(host)
    except ValueError:
        return host
    return f"[IPv6:{address}]" if ":" in host else f"[{address}]"
