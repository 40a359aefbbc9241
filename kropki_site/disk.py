"""Makes what was written outlast a power cut."""

import errno
import fcntl
import os
from pathlib import Path


def sync(*paths: Path) -> None:
    """Waits until each file's content, or each folder's list of names, is on the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
            # On macOS, fsync leaves the data in the drive's own cache.
            if full_fsync := getattr(fcntl, "F_FULLFSYNC", None):
                fcntl.fcntl(descriptor, full_fsync)
        except OSError as error:
            # Some network file systems offer no way to wait.
            if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.ENOTTY):
                raise
        finally:
            os.close(descriptor)
