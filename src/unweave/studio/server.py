"""The studio's server, on loopback only."""

import socket
from collections.abc import Iterable
from secrets import token_urlsafe

import uvicorn

from unweave.core.errors import InputError
from unweave.studio.guard import LOOPBACK, Guard
from unweave.studio.routes import Routes
from unweave.studio.saving import WrapperFile
from unweave.studio.workbench import Workbench

# How long a download may go on after Ctrl-C.
_SHUTDOWN_SECONDS = 2


class Server:
    """It listens from the moment it is made, so `url` can be opened before `run` is called. Port 0 is any free one."""

    def __init__(self, bench: Workbench, pages: Iterable[object], output: WrapperFile, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(f"Cannot listen on port {port}: {error.strerror}.") from None
        port, secret = self._socket.getsockname()[1], token_urlsafe(12)
        self.url = f"http://{LOOPBACK}:{port}/{secret}/"
        app = Guard(Routes(bench, pages, output).app(f"/{secret}"), port, secret)
        self._server = uvicorn.Server(
            uvicorn.Config(
                app,
                lifespan="off",
                ws="none",
                log_level="error",
                proxy_headers=False,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )

    def run(self) -> None:
        """Serve until `stop` is called. Ctrl-C stops it too, and is then raised."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
