"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import re
import ssl
import threading
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.waiting import TIMEOUT_SECONDS, eventually, free_port


class SmtpServer:
    def __init__(self, scheme="smtp", certificate=None):
        """With `smtp+tls` or `smtp+ssl`, it needs a trustme certificate, and takes any log-in."""
        self.logins = []
        self.refuses, self.refusal_code = False, 451
        self.unknown_addresses, self.full_addresses, self.greetings = set(), set(), []
        self.delay_seconds, self.clients = 0, set()
        # While this is clear, the server hangs.
        self.is_answering = threading.Event()
        self.is_answering.set()
        # Set when a letter arrives while it hangs. That letter is never taken.
        self.is_holding = threading.Event()
        self.letters = []
        options = {} if scheme == "smtp" else self._tls_options(scheme, certificate)
        self._controller = Controller(
            self, hostname="127.0.0.1", port=free_port(), ready_timeout=TIMEOUT_SECONDS, **options
        )
        self.port = self._controller.port
        self.url = f"{scheme}://127.0.0.1:{self.port}"

    def _tls_options(self, scheme, certificate):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(context)
        if scheme == "smtp+tls":
            return {"authenticator": self._log_in, "tls_context": context, "require_starttls": True}
        # aiosmtpd counts only STARTTLS as TLS.
        return {"authenticator": self._log_in, "ssl_context": context, "auth_require_tls": False}

    def _log_in(self, server, session, envelope, mechanism, login):
        self.logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=True)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.greetings.append(session.host_name)
        if address in self.unknown_addresses:
            return f"550 5.1.1 <{address}>: No such user as {address.partition('@')[0]}"
        if address in self.full_addresses:
            return "452 4.2.2 The mailbox is full"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not self.is_answering.is_set():
            self.is_holding.set()
            await asyncio.to_thread(self.is_answering.wait)
            return "451 Too late"
        if self.refuses:
            return f"{self.refusal_code} Not today for {envelope.rcpt_tos}"
        await asyncio.sleep(self.delay_seconds)
        self.clients.add(session.peer)
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def letter_for(self, address):
        """Takes the text of the one letter that has come for the address."""
        [letter] = eventually(lambda: [each for each in self.letters if each["To"] == address])
        self.letters.remove(letter)
        return letter.get_content()

    def link_for(self, address):
        return re.search(r"http://\S+", self.letter_for(address))[0]

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self.is_answering.set()
        self._controller.stop()
