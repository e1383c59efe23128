"""`unweave show`."""

from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import say, show_text
from unweave.core.files import replacing


@click.command()
@click.argument("wrapper_file", metavar="WRAPPER", type=options.FILE)
@click.argument("inputs", metavar="[PAGES]...", nargs=-1, type=click.Path(readable=False))
@click.option("--html", "report", type=options.FILE, help="Write a report on PAGES to this file, for a browser.")
@options.url
def show(wrapper_file: Path, inputs: tuple[str, ...], report: Path | None, url: str | None) -> None:
    """Print a wrapper's schema, with sample values.

    The report adds the data of some pages as a nested table, and a sample with each field highlighted in place.

    \b
    Examples:
      unweave show shop.json
      unweave show shop.json pages/ --html report.html
    """
    if inputs and not report:
        raise click.UsageError("Pages are shown in a report. Add --html report.html.")
    wrapper = unweave.load(wrapper_file)
    if not report:
        show_text(str(wrapper))
        return
    from unweave.sinks.report import render_report

    options.protect(report, wrapper_file, *inputs)
    with replacing(report) as temporary:
        temporary.write_bytes(render_report(wrapper, unweave.read(*inputs, url=url) if inputs else ()).encode())
    say([f"Wrote {report}."])
