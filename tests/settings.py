"""The site's settings, cut off from the data and the services of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    is_for_tests = name in ("KROPKI_RECORDS", "KROPKI_CHROMIUM")
    if name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL") or (
        name.startswith("KROPKI_") and not is_for_tests
    ):
        del os.environ[name]
os.environ["KROPKI_DATA_DIR"] = tempfile.mkdtemp(prefix="kropki-tests-")
atexit.register(shutil.rmtree, os.environ["KROPKI_DATA_DIR"], ignore_errors=True)

from kropki_site.settings import *  # noqa: E402, F403
