import shutil
from contextlib import ExitStack
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright
from studio_driver import Studio

from unweave.studio import Server, WrapperFile, open_workbench

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture
def start_studio(tmp_path):
    """A function that starts a studio on some pages and gives its address. It saves to shop.json in `tmp_path`."""
    with ExitStack() as stack:

        def start(pages, wrapper=None):
            server = Server(open_workbench(pages, wrapper)[0], pages, WrapperFile(tmp_path / "shop.json"))
            thread = Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.stop)
            return server.url

        yield start


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def open_studio(start_studio, browser):
    errors = []
    with browser.new_context(viewport={"width": 1500, "height": 900}) as context:
        context.set_default_timeout(20_000)

        def opened(pages, wrapper=None):
            studio = Studio(context.new_page())
            studio.tab.on("pageerror", lambda error: errors.append(error))
            studio.tab.goto(start_studio(pages, wrapper))
            studio.settle()
            return studio

        yield opened
    assert errors == []
