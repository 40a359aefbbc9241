"""A bare Channels consumer under Daphne: the yardstick for what the stack itself costs."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from tests.support.waiting import eventually, free_port, is_listening


class Echo(AsyncWebsocketConsumer):
    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.send(text_data, bytes_data)


@contextmanager
def echo_server() -> Iterator[str]:
    """Serves in another process, and gives the socket's address."""
    port = free_port()
    process = subprocess.Popen([sys.executable, "-m", __name__, str(port)])
    try:
        eventually(lambda: is_listening(port))
        yield f"ws://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait()


if __name__ == "__main__":
    from daphne.server import Server

    settings.configure()
    Server(Echo.as_asgi(), endpoints=[f"tcp:port={sys.argv[1]}:interface=127.0.0.1"]).run()
