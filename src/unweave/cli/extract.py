"""`unweave extract`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import unweave
from unweave import sinks
from unweave.cli import options
from unweave.cli.console import passed_over, progress_over, say
from unweave.cli.writing import report, write_results, write_rows
from unweave.run import Matching, of_template, with_template
from unweave.sources import Pages

if TYPE_CHECKING:
    from unweave.run.scraping import Rows


@click.command()
@options.pages
@options.wrapper_file("The wrapper to use. Without one, it is learned from the pages first.")
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    help="A .jsonl, .json, .csv, .xlsx, .parquet or .sqlite file.  [default: JSON Lines on standard output]",
)
@click.option("--types", is_flag=True, help="Convert numbers, money, dates and times.")
@click.option("--markdown", is_flag=True, help="Keep the headings, lists, links and tables of long texts.")
@click.option("--table", metavar="LIST", help="The list that a flat format holds.  [default: the main list]")
@click.option("--key", metavar="FIELD", help="Merge into an SQLite file, with one row for each value of this field.")
@click.option("--complete", is_flag=True, help="With --key: PAGES are the whole site, so any other page is gone.")
@click.option("--join", is_flag=True, help="Give a row for each item of a list, joined with the item's own page.")
@click.option("--template", metavar="NAME", help="Take only the pages of this template.")
@click.option(
    "--match", multiple=True, metavar="PATTERN", help="Take only pages whose address matches this regular expression."
)
@options.teaching
@options.url
@options.read_json
@options.jobs
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler. -o names a folder of part files.")
def extract(
    inputs: tuple[str, ...],
    wrapper_file: Path | None,
    output: Path | None,
    types: bool,
    markdown: bool,
    table: str | None,
    key: str | None,
    complete: bool,
    join: bool,
    template: str | None,
    match: tuple[str, ...],
    url: str | None,
    read_json: bool,
    jobs: int | None,
    cluster: str | None,
    **given: Any,
) -> None:
    """Turn pages into data.

    PAGES are files, folders, archives, URLs, or - for standard input.

    \b
    Examples:
      unweave extract pages/
      unweave extract -w shop.json crawl.warc.gz -o shop.csv
      unweave extract --join crawl.warc.gz -o items.csv
    """
    teaching = options.Teaching(**given)
    if wrapper_file and teaching.is_given():
        raise click.UsageError("With -w nothing is learned. To change a wrapper, run `unweave learn -w`.")
    if cluster and (not wrapper_file or not output or key or jobs):
        raise click.UsageError("--cluster needs -w and -o, and goes with neither --key nor --jobs.")
    if cluster and (join or template or match):
        raise click.UsageError("--cluster goes with none of --join, --template and --match.")
    if complete and not key:
        raise click.UsageError("--complete goes only with --key.")
    options.protect(output, *inputs, wrapper_file, teaching.examples_file)
    if not cluster:
        sinks.check_output(output, table=table, key=key)
    wrapper = unweave.load(wrapper_file) if wrapper_file else None
    pages = unweave.read(*inputs, url=url, json=read_json)
    say(passed_over(pages))
    if join:
        rows = _joined(pages, wrapper, teaching, jobs, template=template, match=match, types=types)
        rows.is_complete = complete
        rows = rows.with_markdown() if markdown else rows
        write_rows(rows, output, is_saved=wrapper is not None, types=types, table=table, key=key)
        return
    chosen = Matching(pages, match) if match else pages
    wrapper = wrapper or teaching.learn(chosen, jobs)
    if markdown:
        wrapper = wrapper.with_markdown()
    if cluster and output:
        from unweave.run import extract_on_cluster

        tally, notes = extract_on_cluster(cluster, pages, wrapper, output, types=types, table=table, watch=_with_bar)
        report(tally, notes, wrapper, is_saved=True)
        return
    results: Iterable[unweave.Result] = unweave.extract(chosen, wrapper, types=types, jobs=jobs)
    if template:
        results, wrapper = of_template(results, template), with_template(wrapper, template)
    # A bar would be torn by data on the same terminal.
    if output or not sys.stdout.isatty():
        results = progress_over(chosen)(results, "Extracting")
    write_results(
        results,
        output,
        wrapper,
        is_saved=wrapper_file is not None,
        types=types,
        table=table,
        key=key,
        is_complete=lambda: complete,
    )


def _joined(
    pages: Pages, wrapper: unweave.Wrapper | None, teaching: options.Teaching, jobs: int | None, **choices: Any
) -> Rows:
    if replace(teaching, fields=None).is_given():
        return unweave.join(pages, teaching.learn(pages, jobs), **choices)
    return unweave.join(pages, wrapper, fields=teaching.fields, **choices)


def _with_bar(parts: Iterable[Any], count: int) -> Iterator[Any]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(parts, count, "Parts", hidden=hidden, show_pos=True, file=sys.stderr) as bar:
        yield from bar
