"""Each socket is an open file, and many systems start a process with room for 1,024 or 256."""

import resource
from contextlib import suppress

# macOS calls its hard limit infinite, yet refuses much more than the first of these.
_LIMITS_TO_TRY = (10_240, 65_536)


def allow_many_files() -> None:
    """For this process and those that it starts, as far as the hard limit allows."""
    for wanted in _LIMITS_TO_TRY:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft != resource.RLIM_INFINITY and soft < allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
