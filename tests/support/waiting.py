import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Lock

TIMEOUT_SECONDS = 120
"""For any wait that is expected to end. Only a test that fails waits so long."""

# Below those that the system gives to outgoing connections, and to whoever asks for port 0.
_PORTS, _PORTS_PER_BLOCK = range(20_000, 32_000), 100
_claims, _choosing = [], Lock()


def eventually(condition, seconds=TIMEOUT_SECONDS):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"not true within {seconds} s"
        time.sleep(0.05)
    return value


def free_port():
    """A port that no other call returns, in this process or in any that runs beside it."""
    with _choosing:
        return next(_own_ports)


def _claim_ports():
    """A process owns a block of ports for as long as it holds the first of them."""
    for first in _PORTS[::_PORTS_PER_BLOCK]:
        if claim := _bind(first):
            _claims.append(claim)
            for port in range(first + 1, first + _PORTS_PER_BLOCK):
                if probe := _bind(port):
                    probe.close()
                    yield port


_own_ports = _claim_ports()


def _bind(port):
    bound = socket.socket()
    try:
        bound.bind(("127.0.0.1", port))
    except OSError:
        bound.close()
        return None
    return bound


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def at_once(*actions):
    barrier = Barrier(len(actions))

    def run(action):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run, actions))
