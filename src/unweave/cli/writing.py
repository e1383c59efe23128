"""Writing what a command made, with its summary and its exit status."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import unweave
from unweave import sinks
from unweave.cli.console import EXIT_PROBLEMS, problem_lines, say, show_text
from unweave.core.files import replacing
from unweave.core.wording import counted
from unweave.upkeep import Tally, drift_lines, field_reports, notice_lines

if TYPE_CHECKING:
    from unweave.run.scraping import Rows

STANDARD_OUTPUT = Path("-")
# Enough to tell a night of errors, without extracting a whole crawl only to save its wrapper.
_JUDGED_PAGES = 2000


def write_results(
    results: Iterable[unweave.Result],
    output: Path | None,
    wrapper: unweave.Wrapper,
    *,
    is_saved: bool,
    types: bool = False,
    table: str | None = None,
    key: str | None = None,
    is_complete: Callable[[], bool] = lambda: False,
) -> None:
    """Write `results` and report on them. Only a wrapper that `is_saved`, and not just learned, can have drifted."""
    tally = Tally()
    path = None if output == STANDARD_OUTPUT else output
    try:
        notes = sinks.write(
            results, path, wrapper.templates, types=types, table=table, key=key, tally=tally, is_complete=is_complete
        )
    except unweave.BadRunError:
        say(_summary(tally))
        raise
    report(tally, notes, wrapper, is_saved=is_saved)


def write_rows(
    rows: Rows,
    output: Path | None,
    *,
    is_saved: bool,
    types: bool,
    table: str | None,
    key: str | None,
    wrapper_file: Path | None = None,
) -> None:
    """Write the `rows` of a scrape or a join, and their wrapper, and report on them."""
    tally = Tally()
    path = None if output == STANDARD_OUTPUT else output
    try:
        notes = sinks.write(
            rows,
            path,
            rows.templates,
            types=types,
            table=table,
            key=key,
            tally=tally,
            is_complete=lambda: rows.is_complete,
            failure=rows.failure,
        )
    except unweave.BadRunError:
        say([*_summary(tally, "row"), *rows.shortfalls])
        raise
    if wrapper_file:
        rows.wrapper.save(wrapper_file)
    notes = [*rows.notes, *notes, *rows.shortfalls]
    report(tally, notes, unweave.Wrapper(rows.templates), is_saved=is_saved, unit="row")
    if rows.shortfalls:
        sys.exit(EXIT_PROBLEMS)


def report(tally: Tally, notes: Sequence[str], wrapper: unweave.Wrapper, *, is_saved: bool, unit: str = "page") -> None:
    """Print the summary of a run, and exit with 3 if it had problems or has drifted."""
    drift = drift_lines(field_reports(tally, wrapper.templates)) if is_saved else []
    say([*_summary(tally, unit), *drift, *notice_lines(tally.notices), *notes])
    if tally.pages_with_problems or drift:
        sys.exit(EXIT_PROBLEMS)


def save_wrapper(wrapper: unweave.Wrapper, output: Path, pages: Iterable[object], failure: str | None = None) -> None:
    """Save `wrapper`, which was learned from `pages`.

    It does not replace an earlier file if most of these give it no data, or the caller knows of a `failure`.
    """
    if output == STANDARD_OUTPUT:
        show_text(wrapper.dumps().rstrip("\n"))
        return

    def judge() -> str | None:
        return failure or sinks.failure_to_read(map(wrapper.result, islice(pages, _JUDGED_PAGES)))

    with replacing(output, failure=judge) as temporary:
        temporary.write_bytes(wrapper.dumps().encode())


def _summary(tally: Tally, unit: str = "page") -> list[str]:
    kinds = ", ".join(f"{each.pages:,} {name}" for name, each in tally.templates.items())
    problems = f", {tally.pages_with_problems:,} with problems:" if tally.pages_with_problems else "."
    pages = f"{counted(tally.pages, unit)}{f' ({kinds})' if len(tally.templates) > 1 else ''}"
    return [f"Extracted {pages}{problems}", *problem_lines(tally.problems)]
