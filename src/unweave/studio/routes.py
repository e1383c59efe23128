"""The requests of the studio's page. They run one at a time, in the event loop, so the workbench needs no lock."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from urllib.parse import quote

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import unweave
from unweave.core.errors import InputError, UnweaveError
from unweave.sinks import write
from unweave.sinks.report.snapshot import ONLINE_POLICY, POLICY
from unweave.studio.edits import Edit
from unweave.studio.view import pick_of, sample_of, state_of
from unweave.studio.workbench import Workbench


class _AtPage(msgspec.Struct):
    page: int | None = None


class _Change(msgspec.Struct):
    page: int
    revision: int
    edit: Edit | Literal["undo", "redo"]


class _Click(msgspec.Struct):
    page: int
    node: int
    selected: str = ""


class _Download(msgspec.Struct):
    format: Literal["csv", "jsonl", "json", "xlsx", "parquet", "sqlite"]


class Routes:
    """`pages` are all that were given, for downloads, and `output` is the one file that the studio writes."""

    def __init__(self, bench: Workbench, pages: Iterable[object], output: Path) -> None:
        self._bench, self._pages, self._output = bench, pages, output

    def app(self, prefix: str) -> Starlette:
        actions = (self.state, self.pick, self.change, self.save, self.download)
        routes = [
            *(Route(f"/{action.__name__}", action, methods=["POST"]) for action in actions),
            Route("/sample/{page:int}", self.sample),
            Route("/table.css", _table_styles),
            Mount("/", StaticFiles(packages=[(__package__, "static")], html=True)),
        ]
        handlers: dict[Any, Any] = {UnweaveError: _refusal, msgspec.MsgspecError: _refusal}
        return Starlette(routes=[Mount(prefix, routes=routes)], exception_handlers=handlers)

    async def state(self, request: Request) -> Response:
        page = (await _read(request, _AtPage)).page
        return self._state(self._bench.doubtful_first()[0] if page is None else page)

    async def sample(self, request: Request) -> Response:
        dressed = "dressed" in request.query_params
        policy = f"{ONLINE_POLICY if dressed else POLICY}; sandbox allow-same-origin; frame-ancestors 'self'"
        html = sample_of(self._bench, request.path_params["page"], dressed)
        return HTMLResponse(html.encode(errors="replace"), headers={"Content-Security-Policy": policy})

    async def pick(self, request: Request) -> Response:
        click = await _read(request, _Click)
        return JSONResponse(pick_of(self._bench, click.page, click.node, click.selected))

    async def change(self, request: Request) -> Response:
        change = await _read(request, _Change)
        if change.revision != self._bench.revision:
            raise InputError("The wrapper was changed in another tab. Reload this one.")
        if isinstance(change.edit, str):
            (self._bench.undo if change.edit == "undo" else self._bench.redo)()
            return self._state(change.page, message="Undone." if change.edit == "undo" else "Redone.")
        outcome = self._bench.edit(change.page, change.edit)
        return self._state(change.page, message=outcome.message, changed=outcome.path)

    async def save(self, request: Request) -> Response:
        page = (await _read(request, _AtPage)).page
        self._bench.save(self._output)
        return self._state(page or 0, message=f"Saved {self._output}.")

    async def download(self, request: Request) -> Response:
        ending = (await _read(request, _Download)).format
        # The thread gets a copy, since templates cache what they compile.
        wrapper = unweave.Wrapper.loads(self._bench.wrapper().dumps())
        content, notes = await run_in_threadpool(self._extracted, wrapper, ending)
        return Response(content, media_type="application/octet-stream", headers={"Notes": quote(" ".join(notes))})

    def _extracted(self, wrapper: unweave.Wrapper, ending: str) -> tuple[bytes, list[str]]:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"data.{ending}")
            notes = write(unweave.extract(self._pages, wrapper), path, wrapper.templates)
            return path.read_bytes(), notes

    def _state(self, page: int, **more: Any) -> Response:
        return JSONResponse(state_of(self._bench, page) | {"page": page, "output": self._output.name} | more)


async def _read[Body](request: Request, kind: type[Body]) -> Body:
    return msgspec.json.decode(await request.body(), type=kind)


async def _table_styles(request: Request) -> Response:
    return Response(files("unweave.sinks.report").joinpath("table.css").read_bytes(), media_type="text/css")


async def _refusal(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, 400)
