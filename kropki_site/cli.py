"""The `kropki` command, which `manage.py` also runs."""

import gc
import os
import sys
from argparse import ArgumentParser
from io import TextIOWrapper

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from kropki_site import __version__, reloader


def main() -> None:
    # Django would answer each of these with its own version, and only after reading the settings.
    if sys.argv[1:] == ["version"] or "--version" in sys.argv[1:3]:
        sys.stdout.write(f"kropki {__version__}\n")
        return
    if sys.argv[1:2] == ["serve"]:
        _reload_if_asked()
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


def _reload_if_asked() -> None:
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--reload", action="store_true")
    options, others = parser.parse_known_args(sys.argv[2:])
    if options.reload:
        sys.exit(reloader.run([sys.executable, sys.argv[0], "serve", *others]))
