"""The site's settings, cut off from the data and the services of whoever runs the tests."""

import atexit
import gc
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack

from kropki.computer import code_cache, installation
from tests.support.compiled_search import choose_cache

if not installation.is_installed():
    sys.exit(f"The tests cannot run without the computer. {installation.NOT_INSTALLED}")

# As in `serve`. At the default, looking for garbage takes a tenth of a run.
gc.set_threshold(10_000)

for name in list(os.environ):
    is_for_tests = name in ("KROPKI_RECORDS", "KROPKI_CHROMIUM")
    if name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL") or (
        name.startswith("KROPKI_") and not is_for_tests
    ):
        del os.environ[name]
os.environ["KROPKI_DATA_DIR"] = tempfile.mkdtemp(prefix="kropki-tests-")
# One cache for every server that the tests start, and none of them fills it before it is asked to.
choose_cache()
code_cache.mark_complete()
atexit.register(shutil.rmtree, os.environ["KROPKI_DATA_DIR"], ignore_errors=True)

if "--on-postgresql" in sys.argv:
    from tests.support import services

    _running = ExitStack()
    atexit.register(_running.close)
    os.environ["DATABASE_URL"] = _running.enter_context(services.postgresql()).url
    os.environ["REDIS_URL"] = _running.enter_context(services.redis()).url

from kropki_site.settings import *  # noqa: E402, F403
