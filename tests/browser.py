"""Headless Chromium for the tests of pages."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright


@contextmanager
def open_page(*flags, width=1100, height=900):
    """A blank page. Leaving the block fails if it logged an error or reached for the network."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on PATH: run scripts/install-browser.sh"
    faults = []

    def check_request(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            faults.append(f"requested {request.url}")

    def check_console(message):
        if message.type == "error":
            faults.append(message.text)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic", *flags]
        )
        page = browser.new_page(viewport={"width": width, "height": height})
        page.on("request", check_request)
        page.on("console", check_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
        browser.close()
    assert not faults
