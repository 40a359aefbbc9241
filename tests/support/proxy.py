"""A TCP proxy between a browser and the server, which can delay, hold or drop the traffic."""

import asyncio
import socket
import threading
import time
from contextlib import contextmanager, suppress

# A browser caches by origin, so a proxy takes the port of an earlier one if it can.
_released_ports = set()


class Proxy:
    def __init__(self, server, delay=0.0):
        """`delay` is in seconds, each way. It may be changed while the proxy is in use."""
        self.delay = delay
        self._target_port = server.port
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._is_flowing = asyncio.Event()
        self._is_flowing.set()
        self._connections = set()
        self._is_refusing = False

    def pause(self):
        """Holds all traffic, and closes nothing."""
        self._run(self._set_flowing(False))

    def resume(self):
        self._run(self._set_flowing(True))

    def drop_connections(self):
        """Ends every connection, and loses what was under way."""
        self._run(self._drop_connections())

    @contextmanager
    def refusing(self):
        """Closes every connection as it comes."""
        self._is_refusing = True
        self.drop_connections()
        try:
            yield
        finally:
            self._is_refusing = False

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _set_flowing(self, is_flowing):
        self._is_flowing.set() if is_flowing else self._is_flowing.clear()

    async def _drop_connections(self):
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader, writer):
        if self._is_refusing:
            writer.close()
            return
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection = asyncio.create_task(self._connect(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _connect(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
        try:
            async with asyncio.TaskGroup() as tasks:
                for source, destination in ((reader, server_writer), (server_reader, writer)):
                    queue = asyncio.Queue()
                    tasks.create_task(self._read(source, queue))
                    tasks.create_task(self._write(queue, destination))
        finally:
            server_writer.close()

    async def _read(self, reader, queue):
        with suppress(OSError):
            while data := await reader.read(65536):
                queue.put_nowait((time.monotonic() + self.delay, data))
        queue.put_nowait((0, b""))

    async def _write(self, queue, writer):
        while True:
            due, data = await queue.get()
            await asyncio.sleep(due - time.monotonic())
            await self._is_flowing.wait()
            if not data or writer.is_closing():
                return writer.close()
            writer.write(data)

    async def _shut_down(self):
        self._listener.close()
        await self._drop_connections()

    def __enter__(self):
        self._socket = _ListeningSocket(fileno=_listen().detach())
        self._port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        self._thread.start()
        self._listener = self._run(asyncio.start_server(self._accept, sock=self._socket))
        return self

    def __exit__(self, *error):
        self._run(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        # One that came as the loop ended would stay open, and hang the browser's next request.
        for connection in self._socket.accepted:
            connection.close()
        _released_ports.add(self._port)


class _ListeningSocket(socket.socket):
    def __init__(self, **options):
        super().__init__(**options)
        self.accepted = []

    def accept(self):
        connection, address = super().accept()
        self.accepted.append(connection)
        return connection, address


def _listen():
    for port in sorted(_released_ports):
        _released_ports.remove(port)
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
    return socket.create_server(("127.0.0.1", 0))
