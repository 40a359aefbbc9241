"""A bare Channels consumer under Daphne: the yardstick for what the stack itself costs."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings


class Echo(AsyncWebsocketConsumer):
    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.send(text_data, bytes_data)


@contextmanager
def echo_server() -> Iterator[str]:
    """Serves in another process, and gives the socket's address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    process = subprocess.Popen([sys.executable, "-m", __name__, str(port)])
    try:
        _wait_for(port)
        yield f"ws://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait()


def _wait_for(port: int) -> None:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("The echo server did not start.")


if __name__ == "__main__":
    from daphne.server import Server

    settings.configure()
    Server(Echo.as_asgi(), endpoints=[f"tcp:port={sys.argv[1]}:interface=127.0.0.1"]).run()
