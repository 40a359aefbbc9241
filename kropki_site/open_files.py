"""Each socket is an open file, and many systems start a process with room for 1,024 or 256."""

import resource
from contextlib import suppress

# macOS calls its hard limit infinite, yet refuses much more than the first of these.
_LIMITS_TO_TRY = (10_240, 65_536)


def raise_open_file_limit() -> None:
    """Raises the soft limit on open files, for this process and its children."""
    for wanted in _LIMITS_TO_TRY:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft != resource.RLIM_INFINITY and soft < allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
