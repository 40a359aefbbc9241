"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import re
import threading
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.waiting import eventually, free_port


class SmtpServer:
    def __init__(self):
        self.refuses = False
        # While this is clear, the server hangs.
        self.is_answering = threading.Event()
        self.is_answering.set()
        # Set when a letter arrives while it hangs. That letter is never taken.
        self.is_holding = threading.Event()
        self.letters = []
        self._controller = Controller(self, hostname="127.0.0.1", port=free_port())
        self.port = self._controller.port
        self.url = f"smtp://127.0.0.1:{self.port}"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not self.is_answering.is_set():
            self.is_holding.set()
            await asyncio.to_thread(self.is_answering.wait)
            return "451 Too late"
        if self.refuses:
            return f"554 Not today for {envelope.rcpt_tos}"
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
