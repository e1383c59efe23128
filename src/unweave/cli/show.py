"""`unweave show`."""

import json
from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import show_text
from unweave.core.files import replacing
from unweave.run import pages_for
from unweave.sinks import outline_of


@click.command()
@click.argument("wrapper_file", metavar="WRAPPER", type=options.FILE)
@options.optional_pages
@click.option("--html", "report_file", type=options.FILE, help="Write a report on PAGES to open in a browser.")
@click.option("--json", "as_json", is_flag=True, help="Print the schema as JSON, for programs.")
@options.url
def show(wrapper_file: Path, inputs: tuple[str, ...], report_file: Path | None, as_json: bool, url: str | None) -> None:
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
    if as_json and report_file:
        raise click.UsageError("Give either --json or --html.")
    options.protect(report_file, wrapper_file, *inputs)
    wrapper = unweave.load(wrapper_file)
    if report_file is None:
        show_text(json.dumps(outline_of(wrapper.templates), ensure_ascii=False, indent=2) if as_json else str(wrapper))
        return
    from unweave.sinks.report import render_report

    report = render_report(wrapper, pages_for(wrapper.templates, unweave.read(*inputs, url=url)))
    with replacing(report_file) as temporary:
        temporary.write_bytes(report.encode())
