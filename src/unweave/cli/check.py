"""`unweave check`."""

import sys
from pathlib import Path

import click
import msgspec

import unweave
from unweave.cli import options
from unweave.cli.console import EXIT_PROBLEMS, passed_over, problem_lines, progress_over, say, show_text
from unweave.core.wording import counted
from unweave.upkeep import FieldReport, check_results, notice_lines
from unweave.wrapper import table_text


@click.command()
@options.pages
@options.wrapper_file("The wrapper to check.", required=True)
@click.option("--require", "required", metavar="FIELD", multiple=True, help="A field that no record may lack.")
@click.option("--min-records", type=click.IntRange(min=0), default=0, metavar="N", help="The least records on a page.")
@click.option(
    "--max-bad",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="The share of pages, from 0 to 1, that may have problems.  [default: 0.1, or one page]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@options.url
@options.jobs
def check(
    inputs: tuple[str, ...],
    wrapper_file: Path,
    required: tuple[str, ...],
    min_records: int,
    max_bad: float | None,
    as_json: bool,
    url: str | None,
    jobs: int | None,
) -> None:
    """Say whether a wrapper still fits, for cron and CI.

    It judges the run as a whole, reports each field, and exits with 3 on drift.

    \b
    Example:
      unweave check -w shop.json today/ --require books.price --min-records 10
    """
    wrapper = unweave.load(wrapper_file)
    pages = unweave.read(*inputs, url=url)
    say(passed_over(pages))
    results = progress_over(pages)(unweave.extract(pages, wrapper, jobs=jobs), "Checking")
    report = check_results(results, wrapper.templates, required=required, min_records=min_records, max_bad=max_bad)
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
        sys.stdout.buffer.flush()
    elif report.fields:
        show_text("\n".join(table_text([("template", "field", "samples", "now", ""), *map(_row, report.fields)])))
    verdict = report.reasons or [f"No drift in {counted(report.pages, 'page')}."]
    say([*verdict, *problem_lines(report.problems), *notice_lines(report.notices)])
    if report.drift:
        sys.exit(EXIT_PROBLEMS)


def _row(report: FieldReport) -> tuple[str, ...]:
    now = "" if report.filled is None else f"{report.filled:4.0%}"
    return report.template, report.field, f"{report.filled_in_samples:7.0%}", now, report.drift or "ok"
