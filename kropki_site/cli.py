"""The `kropki` command, which `manage.py` also runs."""

import gc
import os
import sys
from io import TextIOWrapper

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # At Python's 700, looking for garbage would slow the start, and later every move.
    gc.set_threshold(10_000)
    if isinstance(sys.stdout, TextIOWrapper):
        # Nicks and file names must not crash a command in a locale that lacks their letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
    try:
        # Django would hide a fault in the settings behind "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
