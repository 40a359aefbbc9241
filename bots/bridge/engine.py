"""One process of an engine, which is given a record on a line and answers with a line."""

import asyncio
import json
import os
import re
import signal
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress

TOKEN_VARIABLE = "KROPKI_TOKEN"
GRACE_SECONDS, FIRST_GRACE_SECONDS = 3, 10
"""After a line that is no move, how much longer a move may take. A first may follow a greeting."""
_MAX_OTHER_LINES = 100
_MAX_LINE_BYTES = 1024 * 1024
_STDERR_KEPT_BYTES = 400
_MOVE = r"[a-zA-Z]{2}(?:\.[a-zA-Z]+)*"
_ANSWER = re.compile(rf"(stop|{_MOVE})|\(;.*;[BW]\[({_MOVE})\]\s*\)")


class EngineFault(Exception):
    """The engine gave no move. The text goes on from "The engine"."""


class EngineCrashed(EngineFault):
    pass


def move_in(line: str) -> str | None:
    """The move or `stop` in an answer: alone, as JSON's `move`, or at the end of the record."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        line = str(json.loads(line)["move"])
    found = _ANSWER.fullmatch(line.strip())
    return (found[1] or found[2]) if found else None


class Engine:
    def __init__(self, process: Process) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._process, self._stdin, self._stdout = process, process.stdin, process.stdout
        self._grace_seconds = FIRST_GRACE_SECONDS
        self._stderr_tail = b""
        self._stderr_reader = asyncio.create_task(self._read_stderr(process.stderr))

    @classmethod
    async def start(cls, command: Sequence[str]) -> "Engine":
        """Raises `OSError`."""
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            limit=_MAX_LINE_BYTES,
            env={name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE},
            # So that the children of a wrapper script can be ended with it.
            start_new_session=True,
        )
        return cls(process)

    async def kill(self) -> None:
        self._stdin.close()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self._process.wait()
        self._stderr_reader.cancel()

    async def ask(self, record: str, seconds: float) -> str:
        """Returns the move. After `EngineFault` it may be out of step, and must be replaced."""
        await self._skip_unasked_output()
        try:
            async with asyncio.timeout(seconds):
                await self._write(record)
                move = await self._read_move()
        except TimeoutError:
            raise EngineFault(f"was late: it gave no answer in {seconds:g} s") from None
        self._grace_seconds = GRACE_SECONDS
        return move

    async def _read_move(self) -> str:
        garbled = ""
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as grace:
                for _ in range(_MAX_OTHER_LINES):
                    line = await self._read_line()
                    if move := move_in(line):
                        return move
                    if line.startswith(("error", '{"error"')):
                        raise EngineFault(f"said {line[:200]!r}")
                    if grace.when() is None:
                        grace.reschedule(asyncio.get_running_loop().time() + self._grace_seconds)
                    garbled = line or garbled
        raise EngineFault(f"gave a garbled answer: {garbled[:200]!r}")

    async def _skip_unasked_output(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(0.001):
                await self._stdout.read(_MAX_LINE_BYTES)

    async def _write(self, record: str) -> None:
        # A process that has ended is reported by the read that follows.
        with suppress(ConnectionError):
            self._stdin.write(f"{record}\n".encode())
            await self._stdin.drain()

    async def _read_line(self) -> str:
        try:
            line = await self._stdout.readline()
        except ValueError:
            raise EngineFault("gave a garbled answer: a line of over 1 MB") from None
        if not line:
            await asyncio.wait([self._stderr_reader], timeout=0.2)
            last_words = self._stderr_tail.decode(errors="replace").strip()
            raise EngineCrashed(f"crashed, after {last_words!r}" if last_words else "crashed")
        return line.decode(errors="replace").strip()

    async def _read_stderr(self, stderr: asyncio.StreamReader) -> None:
        while part := await stderr.read(_MAX_LINE_BYTES):
            self._stderr_tail = (self._stderr_tail + part)[-_STDERR_KEPT_BYTES:]
