"""`unweave show`."""

from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import show_text


@click.command()
@click.argument("wrapper_file", metavar="WRAPPER", type=options.FILE)
def show(wrapper_file: Path) -> None:
    """Print a wrapper's schema, with sample values."""
    show_text(str(unweave.load(wrapper_file)))
