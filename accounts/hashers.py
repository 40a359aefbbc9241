"""Argon2id, one hash at a time, in a thread that yields the processor to moves."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from django.contrib.auth.hashers import Argon2PasswordHasher

from runtime import page_slots
from runtime.bulkhead import Bulkhead
from runtime.child_process import NICENESS

T = TypeVar("T")

HASHING = Bulkhead("hashing", slots=1, max_per_client=100, max_requests=200)


def _lower_thread_priority() -> None:
    # Elsewhere niceness belongs to the whole process.
    if sys.platform == "linux":
        os.nice(NICENESS)


# Argon2 releases the interpreter's lock. It has one thread, because the allocator would keep a
# hash's memory for each thread that had made one.
_thread = ThreadPoolExecutor(1, "hashing", _lower_thread_priority)


class BoundedArgon2Hasher(Argon2PasswordHasher):
    """In a view, hashing may raise `Overloaded`. Keep it out of transactions."""

    # From OWASP's Password Storage Cheat Sheet. Django's default takes 100 MiB and eight threads.
    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return _in_turn(partial(super().encode, password, salt))

    def verify(self, password: str, encoded: str) -> bool:
        return _in_turn(partial(super().verify, password, encoded))

    def must_update(self, encoded: str) -> bool:
        """A stronger hash stays. Replacing it would also log the member's other devices out."""
        stored = self.decode(encoded)
        return bool(
            stored["variety"] != "argon2id"
            or stored["memory_cost"] < self.memory_cost
            or stored["time_cost"] < self.time_cost
        )


def _in_turn(compute: Callable[[], T]) -> T:
    with page_slots.released(HASHING):
        return _thread.submit(compute).result()
