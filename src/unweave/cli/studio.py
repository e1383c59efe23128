"""`unweave studio`."""

import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

import unweave
from unweave.cli import options
from unweave.cli.console import passed_over, say
from unweave.core.errors import InputError
from unweave.core.extras import require
from unweave.core.wording import numbered


@click.command()
@options.pages
@options.wrapper_file("A wrapper to edit, in place of learning one.")
@click.option("-o", "--output", type=options.FILE, help="Where to save.  [default: the -w file, or a new wrapper.json]")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.url
def studio(
    inputs: tuple[str, ...],
    wrapper_file: Path | None,
    output: Path | None,
    port: int,
    no_browser: bool,
    url: str | None,
) -> None:
    """Teach a wrapper by clicking, in a browser.

    It shows a sample page beside the table of all pages, and runs until Ctrl-C.

    \b
    Examples:
      unweave studio pages/ -o shop.json
      unweave studio pages/ -w shop.json
    """
    for module in ("starlette", "uvicorn"):
        require(module, "studio")
    from unweave.studio import open_workbench
    from unweave.studio.server import Server

    options.protect(output, *inputs)
    output = output or wrapper_file or _unused(Path("wrapper.json"))
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    pages = unweave.read(*inputs, url=url)
    bench, notes = open_workbench(pages, unweave.load(wrapper_file) if wrapper_file else None)
    server = Server(bench, pages, output, port)
    with suppress(KeyboardInterrupt):
        say([*passed_over(pages), *notes, f"The studio is at {server.url} until you press Ctrl-C."])
        if not no_browser:
            # With some browsers this call returns only when they close.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()
    if bench.has_unsaved_edits and bench.has_fields:
        rescue = _unused(output.with_name(f"{output.stem}-unsaved.json"))
        bench.save(rescue)
        say([f"Kept the edits that were not saved in {rescue}."])


def _unused(path: Path) -> Path:
    return next(free for free in map(path.with_stem, numbered(path.stem, "-")) if not free.exists())
