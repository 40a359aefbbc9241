"""For `Server(prepare=...)`, in tests that are not about the site's own time limits."""

_SECONDS = 600


def be_patient():
    """Puts off the limits at which a server on a busy machine would rightly give up."""
    from django.conf import settings

    from accounts.services import mail
    from games.history import picture_pool
    from games.live import clocks
    from notifications import push
    from runtime import bulkhead
    from runtime.computer import pool

    for owner, name in [
        (bulkhead, "MAX_WAIT_SECONDS"),
        (mail, "MAX_WAIT_SECONDS"),
        (picture_pool, "_TIMEOUT_SECONDS"),
        (pool, "OVERRUN_LIMIT_SECONDS"),
        (push, "TIMEOUT_SECONDS"),
        (settings, "EMAIL_TIMEOUT"),
    ]:
        assert getattr(owner, name) < _SECONDS
        setattr(owner, name, _SECONDS)
    # A slow commit would otherwise add an event that gives time back.
    assert _SECONDS * 1000 > clocks._MAX_DELIVERY_MS
    clocks._MAX_DELIVERY_MS = _SECONDS * 1000
