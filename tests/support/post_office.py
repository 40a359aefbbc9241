"""A real SMTP server on loopback, which keeps what it is sent."""

import re
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.waiting import eventually, free_port


class PostOffice:
    def __init__(self):
        self._letters = []
        self._controller = Controller(self, hostname="127.0.0.1", port=free_port())
        self.url = f"smtp://127.0.0.1:{self._controller.port}"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self._letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def link_for(self, address):
        [letter] = eventually(lambda: [each for each in self._letters if each["To"] == address])
        self._letters.remove(letter)
        return re.search(r"http://\S+", letter.get_content())[0]

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()
