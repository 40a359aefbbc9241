"""Finds a Chromium for the browser tests. Run as a program, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

ADVICE = (
    "needs Chromium: sudo apt-get install chromium-headless-shell, or brew install --cask "
    "google-chrome; KROPKI_CHROMIUM names one that is not on PATH"
)


def installed_chromium():
    """None stands for Playwright's own."""
    # The headless shell opens a page at a third of the cost of the whole browser.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("KROPKI_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


if __name__ == "__main__" and not installed_chromium():
    # If this fails, the browser tests skip and say what to install.
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
