"""Finds a Chromium for the browser tests. Run as a program, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

ADVICE = """\
The browser tests need Chromium, and Playwright could not download it. Install it with
    sudo apt-get install chromium-headless-shell    (Debian)
    brew install --cask google-chrome               (macOS)
and, if it is not on PATH, set KROPKI_CHROMIUM to the program."""


def installed_chromium():
    """None stands for Playwright's own."""
    # The headless shell opens a page at a third of the cost of the whole browser.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("KROPKI_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


if __name__ == "__main__" and not installed_chromium():
    download = subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
    sys.exit(ADVICE if download.returncode else 0)
