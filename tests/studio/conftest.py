from contextlib import ExitStack
from threading import Thread

import pytest

from unweave.studio import open_workbench
from unweave.studio.server import Server


@pytest.fixture
def start_studio(tmp_path):
    """A function that starts a studio on some pages and gives its address. It saves to shop.json in `tmp_path`."""
    with ExitStack() as stack:

        def start(pages, wrapper=None):
            server = Server(open_workbench(pages, wrapper)[0], pages, tmp_path / "shop.json")
            thread = Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.stop)
            return server.url

        yield start
