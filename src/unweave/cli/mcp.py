"""`unweave mcp`."""

import os
from pathlib import Path

import click

from unweave.core.extras import require


@click.command()
@click.argument(
    "folders", metavar="[FOLDER]...", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--allow-fetch", is_flag=True, help="Let the tools fetch http and https addresses.")
def mcp(folders: tuple[Path, ...], allow_fetch: bool) -> None:
    """Offer the same jobs to an agent, over standard input and output.

    It speaks the Model Context Protocol. Its tools read and write only under each FOLDER, by default the current one,
    and never overwrite a file.

    \b
    Example:
      unweave mcp ~/scrapes
    """
    require("mcp", "mcp")
    from unweave.mcp import build_server

    here = Path.cwd()
    # Many clients start their servers there, which says nothing of what the user means to share.
    if not folders and Path.home().resolve().is_relative_to(here):
        raise click.UsageError(f"Name the folders that the agent may use, since {here} holds all your files.")
    allowed = [folder.resolve() for folder in folders] or [here]
    os.chdir(allowed[0])
    build_server(allowed, allow_fetch).run()
