"""Headless Chromium, for pages on this machine only."""

import contextlib
import shutil

from tests.rig.components import uses
from tests.rig.tools import unavailable

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
]


@uses("chromium")
@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or unavailable("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_OFFLINE, timeout=300_000)
        with contextlib.closing(browser):
            yield browser
