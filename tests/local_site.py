"""A web server on loopback, for tests that fetch."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from typing import NamedTuple


class Seen(NamedTuple):
    path: str
    headers: dict
    time: float


class Site:
    """`routes` maps a path to a body, to (status, headers, body), or to a function of the path that returns either."""

    def __init__(self, routes):
        self.routes = routes
        self.requests = []
        self.url = ""

    @property
    def paths(self):
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    def answer(self, path):
        route = self.routes.get(path, self.routes.get("*", (404, {}, "<h1>Not found</h1>")))
        answer = route(path) if callable(route) else route
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        return (
            status,
            {"Content-Type": "text/html; charset=utf-8", **headers},
            body.encode() if isinstance(body, str) else body,
        )


@contextmanager
def serve(routes):
    site = Site(routes)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(Seen(self.path, dict(self.headers), monotonic()))
            status, headers, body = site.answer(self.path)
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Length": str(len(body)), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

        do_HEAD = do_POST = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def links(*paths):
    return "<html><body>" + "".join(f'<a href="{path}">link</a>' for path in paths)
