"""`unweave studio`."""

import signal
import sys
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import click

import unweave
from unweave.cli import fetching, options
from unweave.cli.console import passed_over, say
from unweave.core.errors import InputError
from unweave.core.extras import require
from unweave.sources import is_web_page


@click.command()
@options.pages
@options.wrapper_file("A wrapper to edit, in place of learning one.")
@click.option("-o", "--output", type=options.FILE, help="Where to save.  [default: the -w file, or a new wrapper.json]")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.url
@fetching.manners
def studio(
    inputs: tuple[str, ...],
    wrapper_file: Path | None,
    output: Path | None,
    port: int,
    no_browser: bool,
    url: str | None,
    **manners: Any,
) -> None:
    """Teach a wrapper by clicking, in a browser.

    It shows a sample page beside the table of all pages, and runs until Ctrl-C. Of a URL it fetches the first items,
    as `scrape` does.

    \b
    Examples:
      unweave studio pages/ -o shop.json
      unweave studio pages/ -w shop.json
      unweave studio https://shop.example/kettles/
    """
    for module in ("starlette", "uvicorn"):
        require(module, "studio")
    from unweave.studio import Server, WrapperFile, first_items, open_workbench, unused

    options.protect(output, *inputs)
    output = output or wrapper_file or unused(Path("wrapper.json"))
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    wrapper = unweave.load(wrapper_file) if wrapper_file else None
    file = WrapperFile(output, is_opened=bool(wrapper_file and output.exists() and output.samefile(wrapper_file)))
    pages: Iterable[unweave.Page]
    if all(map(is_web_page, inputs)):
        say(["Fetching the first items."])
        pages, wrapper, remarks = first_items(inputs, wrapper, fetching.manners_of(**manners))
    else:
        pages = unweave.read(*inputs, url=url)
        remarks = passed_over(pages)
    bench, notes = open_workbench(pages, wrapper)
    server = Server(bench, pages, file, port)
    # A closed terminal ends the studio in good order, unless `nohup` has said to carry on.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: server.stop())
    with suppress(KeyboardInterrupt):
        say([*remarks, *notes, f"The studio is at {server.url} until you press Ctrl-C."])
        if not no_browser:
            # With some browsers this call returns only when they close.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()
    if file.draft:
        with suppress(OSError):  # The terminal may be gone.
            say([f"Kept the edits that were not saved in {file.draft}."])
