"""`unweave show`."""

from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import show_text
from unweave.core.files import replacing


@click.command()
@click.argument("wrapper_file", metavar="WRAPPER", type=options.FILE)
@options.optional_pages
@click.option("--html", "report_file", type=options.FILE, help="Write a report on PAGES to open in a browser.")
@options.url
def show(wrapper_file: Path, inputs: tuple[str, ...], report_file: Path | None, url: str | None) -> None:
    """Print a wrapper's schema, with sample values.

    With PAGES and --html, it writes one self-contained page instead: the schema, the data as a nested table, and a
    sample with each field highlighted.

    \b
    Examples:
      unweave show shop.json
      unweave show shop.json pages/ --html report.html
    """
    if bool(inputs) != bool(report_file):
        raise click.UsageError("PAGES and --html go together.")
    options.protect(report_file, wrapper_file, *inputs)
    wrapper = unweave.load(wrapper_file)
    if report_file is None:
        show_text(str(wrapper))
        return
    from unweave.sinks.report import render_report

    report = render_report(wrapper, unweave.read(*inputs, url=url))
    with replacing(report_file) as temporary:
        temporary.write_bytes(report.encode())
