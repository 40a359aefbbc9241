"""What a child of a process pool runs. It imports little, so that children are small."""

import gc
import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection

# Below the server, but not so far that other work on the machine could starve a child.
NICENESS = 10
# As the `kropki` command sets it. At Python's 700, an export takes nearly twice as long.
GC_THRESHOLD = 10_000


def serve(pipe: Connection) -> None:
    """A job that raises ends the child, with its traceback in the server's log."""
    os.nice(NICENESS)
    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        pipe.send(job())


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
