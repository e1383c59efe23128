"""`unweave scrape`."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import unweave
from unweave import sinks
from unweave.cli import fetching, options
from unweave.cli.console import say
from unweave.cli.writing import STANDARD_OUTPUT, write_rows
from unweave.core.schema import Record
from unweave.core.wording import counted, shorten
from unweave.run.scraping import DEFAULT_ITEMS, Status
from unweave.sources.crawler import unfinished_path
from unweave.wrapper import table_text

_SHOWN_COLUMNS = 4
_SHOWN_LENGTH = 28
# Where there is no terminal, as in a nightly job's log, a line of progress is written this often.
_LOG_SECONDS = 30


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    help="A .csv, .xlsx, .jsonl, .json, .parquet or .sqlite file.  [default: JSON Lines on standard output]",
)
@click.option("--fields", metavar="NAME,...", help="Find exactly these columns, in the list or on the items' pages.")
@click.option("--details/--no-details", default=True, help="Join each item's own page to its row.  [default: do]")
@click.option("--types", is_flag=True, help="Convert numbers, money, dates and times.")
@click.option("--markdown", is_flag=True, help="Keep the headings, lists, links and tables of long texts.")
@click.option("--key", metavar="FIELD", help="Merge into an SQLite file, with one row for each value of this field.")
@click.option("--table", metavar="LIST", help="A list inside the items, for a flat format to hold instead of them.")
@options.wrapper_file("The wrapper to use. Without one, it is learned from the pages.")
@click.option("--save-wrapper", type=options.FILE, help="Keep the wrapper in this file, for -w.")
@click.option("--archive", type=options.FILE, help="Keep the pages in this .warc.gz or .warc file.")
@click.option("--limit", type=click.IntRange(1), default=DEFAULT_ITEMS, show_default=True, help="The most items.")
@fetching.manners
def scrape(
    urls: tuple[str, ...],
    output: Path | None,
    fields: str | None,
    details: bool,
    types: bool,
    markdown: bool,
    key: str | None,
    table: str | None,
    wrapper_file: Path | None,
    save_wrapper: Path | None,
    archive: Path | None,
    limit: int,
    **given: Any,
) -> None:
    """Turn a list on the web into a table, with one row for each item.

    It follows the list's pager to the end, and joins each item's own page to its row. A URL may also be a file of URLs.

    \b
    Examples:
      unweave scrape https://shop.example/kettles/ -o kettles.csv
      unweave scrape https://shop.example/kettles/ --fields name,price,sku
    """
    if wrapper_file and fields:
        raise click.UsageError("With -w nothing is learned, so it does not go with --fields.")
    manners = fetching.manners_of(**given)
    for written in (output, save_wrapper, archive):
        options.protect(written, *(url for url in urls if "://" not in url), wrapper_file, given["cookie_file"])
    _check_outputs(output, save_wrapper, archive)
    sinks.check_output(output, table=table, key=key)
    wrapper = unweave.load(wrapper_file) if wrapper_file else None
    is_file = output is not None and output != STANDARD_OUTPUT and (output.is_file() or not output.exists())
    checkpoint = unfinished_path(output) if output and is_file and not archive else None
    try:
        with fetching.status_line() as show:
            rows = unweave.scrape(
                urls,
                wrapper,
                fields=fields,
                details=details,
                types=types,
                limit=limit,
                archive=archive,
                checkpoint=checkpoint,
                watch=_Watcher(show),
                **manners,
            )
    except KeyboardInterrupt:
        advice = "Run the same command to resume it." if checkpoint or archive else "With -o, a scrape can be resumed."
        raise click.ClickException(f"The scrape was interrupted. {advice}") from None
    if markdown:
        rows = rows.with_markdown()
    write_rows(rows, output, is_saved=wrapper is not None, types=types, table=table, key=key, wrapper_file=save_wrapper)


def _check_outputs(*given: Path | None) -> None:
    """Before any request, so that an hour of them does not end in this."""
    paths = [path.resolve() for path in given if path]
    if len(set(paths)) < len(paths):
        raise click.UsageError("-o, --save-wrapper and --archive need different names.")
    for path in paths:
        if not path.parent.is_dir():
            raise unweave.InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")


class _Watcher:
    """Shows the first rows once, and then how far the scrape has come."""

    def __init__(self, show: Callable[[str], None] | None) -> None:
        self._show = show
        self._has_shown_rows = self._has_shown_count = False
        self._logged = time.monotonic()

    def __call__(self, status: Status) -> None:
        if status.first_rows and not self._has_shown_rows:
            self._has_shown_rows = True
            say(["The list starts with:", *_preview(status.first_rows)])
        if status.to_fetch is not None and status.list_pages and not self._has_shown_count:
            self._has_shown_count = True
            say([f"Found {counted(status.items, 'item')} on {counted(status.list_pages, 'page')}. Fetching their own."])
        if self._show:
            self._show(_progress(status))
        elif time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            say([_progress(status)])


def _progress(status: Status) -> str:
    if status.to_fetch is None:
        return f"Following the list: {counted(status.items, 'item')}"
    return f"Fetched {status.fetched:,} of {counted(status.to_fetch, 'item')}"


def _preview(rows: Sequence[Record]) -> Iterator[str]:
    names = [name for name, value in rows[0].items() if isinstance(value, str) and "://" not in value][:_SHOWN_COLUMNS]
    cells = [[shorten(" ".join(str(row.get(name) or "").split()), _SHOWN_LENGTH) for name in names] for row in rows]
    return (f"  {line}" for line in table_text([names, *cells]))
