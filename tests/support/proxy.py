"""A line between a browser and the server that can be slow, or fall silent."""

import asyncio
import threading
import time
from contextlib import suppress


class Line:
    def __init__(self, server, delay=0.0):
        """`delay` is in seconds, each way. It may be changed while the line is in use."""
        self.is_silent = False
        self.delay = delay
        self._target = server.port
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._writers = set()

    def cut(self):
        """Ends every connection, and loses what was under way."""
        for writer in list(self._writers):
            self._loop.call_soon_threadsafe(writer.transport.abort)

    async def _join(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
        self._writers |= {writer, far_writer}
        with suppress(asyncio.CancelledError):
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        under_way = asyncio.Queue()
        delivery = asyncio.create_task(self._deliver(under_way, writer))
        with suppress(OSError):
            while data := await reader.read(65536):
                under_way.put_nowait((time.monotonic() + self.delay, data))
        under_way.put_nowait((0, b""))
        await delivery

    async def _deliver(self, under_way, writer):
        while True:
            due, data = await under_way.get()
            await asyncio.sleep(due - time.monotonic())
            while self.is_silent:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            if not data or writer.is_closing():
                return writer.close()
            writer.write(data)

    async def _shut_down(self):
        self._listener.close()
        self.cut()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def __enter__(self):
        self._thread.start()
        listening = asyncio.start_server(self._join, "127.0.0.1", 0)
        self._listener = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
