"""Finding the user's browser."""

import os
import shutil
from collections.abc import Sequence
from importlib.util import find_spec

from unweave.core.errors import UnweaveError
from unweave.core.extras import require

SETTING = "UNWEAVE_BROWSER"
INSTALL_HINT = f"Install one with `playwright install chromium`, or name yours in {SETTING}."
_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)


class NoBrowser(UnweaveError):
    """A page needs a browser, and there is none."""


def refusal_note(hosts: Sequence[str]) -> str:
    return f"The browser was kept from {', '.join(hosts)}. If data is missing, let it in with --allow-host."


def find_chromium() -> str | None:
    """The browser that the setting names, or one on the PATH. With None, Playwright may have one of its own."""
    if not find_spec("playwright"):
        try:
            require("playwright", "render")
        except UnweaveError as error:
            raise NoBrowser(f"{error} && playwright install chromium") from None
    if not (named := os.environ.get(SETTING)):
        return next(filter(None, map(shutil.which, _COMMANDS)), None)
    if not (found := shutil.which(named)):
        raise NoBrowser(f"{SETTING} names {named}, which is no browser. {INSTALL_HINT}")
    return found
