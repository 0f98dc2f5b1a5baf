"""Finds the system's Chromium for the tests that drive the app."""

import os
import shutil

# The shell draws no window around a page, which makes a test about a third quicker.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def launch(playwright):
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    assert path, "Chromium is missing: run `apt install chromium`, or set CHROMIUM to its path."
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
