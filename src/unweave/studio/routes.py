"""The requests of the studio's page. They run one at a time, in the event loop, so the workbench needs no lock."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Any, Literal
from urllib.parse import quote

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route

import unweave
from unweave.core.errors import InputError, UnweaveError
from unweave.core.schema import FieldPath
from unweave.sinks.report import ONLINE_POLICY, POLICY
from unweave.studio.downloads import Format, download
from unweave.studio.edits import Edit
from unweave.studio.picking import Selection
from unweave.studio.saving import WrapperFile, unused
from unweave.studio.view import checks_of, left_out_of, pick_of, rows_of, sample_of, state_of
from unweave.studio.workbench import Workbench

# Not from `mimetypes`, which on Windows asks the registry. That may call a script plain text, which no browser runs.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class _Tab(msgspec.Struct):
    tab: Annotated[int, msgspec.Meta(ge=0)] = 0


class _Page(msgspec.Struct):
    page: int


class _Rows(msgspec.Struct):
    revision: int
    limits: list[tuple[int, Annotated[int, msgspec.Meta(ge=1)]]]
    """Pages, each with the number of items to show of its lists."""


class _Change(msgspec.Struct):
    page: int
    revision: int
    edit: Edit | Literal["undo", "redo"]


class _Pick(msgspec.Struct):
    page: int
    selection: Selection


class _Search(msgspec.Struct):
    page: int
    name: str = ""


class _Save(msgspec.Struct):
    conflict: Literal["ask", "replace", "beside"] = "ask"


class _Download(msgspec.Struct):
    format: Format
    page: int = 0


class Routes:
    """`pages` are all that were given, for downloads."""

    def __init__(self, bench: Workbench, pages: Iterable[object], output: WrapperFile) -> None:
        self._bench, self._pages, self._output = bench, pages, output
        self._assets = {asset.name: asset for asset in files(__package__).joinpath("static").iterdir()}
        self._assets["table.css"] = files("unweave.sinks.report").joinpath("table.css")

    def app(self, prefix: str) -> Starlette:
        actions = (self.state, self.rows, self.checks, self.pick, self.left_out, self.change, self.save, self.download)
        routes = [
            *(Route(f"/{action.__name__}", action, methods=["POST"]) for action in actions),
            Route("/sample/{page:int}", self.sample),
            Route("/{name:path}", self.asset),
        ]
        handlers: dict[Any, Any] = dict.fromkeys([UnweaveError, msgspec.MsgspecError, OSError], _refusal)
        return Starlette(routes=[Mount(prefix, routes=routes)], exception_handlers=handlers)

    async def asset(self, request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        media_type = _MEDIA_TYPES.get(PurePath(name).suffix)
        if name not in self._assets or media_type is None:
            raise HTTPException(404)
        return Response(self._assets[name].read_bytes(), media_type=media_type)

    async def state(self, request: Request) -> Response:
        wanted, bench = await _read(request, _Tab), self._bench
        if wanted.tab >= len(bench.groups):
            raise InputError(f"There is no tab {wanted.tab}.")
        return self._state(bench.unusual_first(bench.groups[wanted.tab])[0])

    async def rows(self, request: Request) -> Response:
        wanted = await _read(request, _Rows)
        self._check_current(wanted.revision)
        return _json([rows_of(self._bench, page, limit) for page, limit in wanted.limits])

    async def checks(self, request: Request) -> Response:
        return _json(checks_of(self._bench, (await _read(request, _Page)).page))

    async def sample(self, request: Request) -> Response:
        online = "online" in request.query_params
        policy = f"{ONLINE_POLICY if online else POLICY}; sandbox allow-same-origin; frame-ancestors 'self'"
        html = sample_of(self._bench, request.path_params["page"], online)
        return HTMLResponse(html.encode(errors="replace"), headers={"Content-Security-Policy": policy})

    async def pick(self, request: Request) -> Response:
        click = await _read(request, _Pick)
        return _json(pick_of(self._bench, click.page, click.selection))

    async def left_out(self, request: Request) -> Response:
        search = await _read(request, _Search)
        return _json(left_out_of(self._bench, search.page, search.name))

    async def change(self, request: Request) -> Response:
        change, bench = await _read(request, _Change), self._bench
        self._check_current(change.revision)
        page = change.page
        path: FieldPath = ()
        if change.edit == "undo":
            page, message = bench.undo(page), "Undone."
        elif change.edit == "redo":
            page, message = bench.redo(page), "Redone."
        else:
            _, message, path = bench.edit(page, change.edit)
        try:
            self._update_draft()
        except UnweaveError as error:
            message += f" {error}"
        return self._state(page, message=message, edited=path)

    async def save(self, request: Request) -> Response:
        conflict, output = (await _read(request, _Save)).conflict, self._output
        wrapper = self._bench.wrapper()
        if conflict == "ask" and output.holds_other_work:
            return _json({"taken": output.path.name, "free": unused(output.path).name})
        output.save(wrapper, beside=conflict == "beside")
        self._bench.mark_saved()
        return _json({"message": f"Saved {output.path}.", "output": output.path.name})

    async def download(self, request: Request) -> Response:
        wanted = await _read(request, _Download)
        shown = self._bench.sheet(wanted.page).template.name
        # The thread gets a copy, since templates cache what they compile.
        wrapper = unweave.Wrapper.loads(self._bench.wrapper().dumps())
        content, notes = await run_in_threadpool(download, self._pages, wrapper, shown, wanted.format)
        return Response(content, media_type="application/octet-stream", headers={"Notes": quote(" ".join(notes))})

    def _check_current(self, revision: int) -> None:
        if revision != self._bench.revision:
            raise InputError("The wrapper was changed in another tab. Reload this one.")

    def _update_draft(self) -> None:
        """After each edit, since a process may end without a chance to do anything."""
        if self._bench.has_unsaved_edits and self._bench.has_fields:
            self._output.write_draft(self._bench.wrapper())
        else:
            self._output.discard_draft()

    def _state(self, page: int, **more: Any) -> Response:
        return _json(state_of(self._bench, page) | {"output": self._output.path.name} | more)


async def _read[Body](request: Request, kind: type[Body]) -> Body:
    return msgspec.json.decode(await request.body(), type=kind)


def _json(content: object) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")


async def _refusal(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, 400)
