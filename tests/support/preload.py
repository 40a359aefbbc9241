"""What `forks` imports once for all its processes.

Nothing here may read Django's settings. Twisted is left out: it keeps the clock that it finds.
"""

import gc
from importlib import import_module

_DJANGO = """
    contrib.admin contrib.auth.checks contrib.auth.hashers contrib.sessions.backends.db
    contrib.sitemaps contrib.staticfiles.finders core.handlers.asgi core.management.commands.migrate
    db.backends.sqlite3.base db.migrations template.defaulttags test views.generic
"""
_OTHERS = """
    PIL.Image argon2 click confusable_homoglyphs.confusables cryptography.x509 environ httpx
    icalendar idna kropki.sgf.digest kropki.sgf.writer limits markdown_it OpenSSL.SSL
    prometheus_client psycopg psycopg_pool pydantic.main pytest redis.asyncio regex segno
    websockets.asyncio.client websockets.sync.client
"""

for name in (*(f"django.{each}" for each in _DJANGO.split()), *_OTHERS.split()):
    import_module(name)
# A collection would make each process copy all these pages.
gc.freeze()
# As in `kropki`, for the processes that set Django up without it.
gc.set_threshold(10_000)
