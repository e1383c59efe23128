"""Writing what a command made, with its summary and its exit status."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

import unweave
from unweave import sinks
from unweave.cli.console import EXIT_PROBLEMS, problem_lines, say, show_text
from unweave.core.files import replacing
from unweave.core.wording import counted
from unweave.upkeep import Tally, drift_lines, field_reports, notice_lines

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


def report(tally: Tally, notes: Sequence[str], wrapper: unweave.Wrapper, *, is_saved: bool) -> None:
    """Print the summary of a run, and exit with 3 if it had problems or has drifted."""
    drift = drift_lines(field_reports(tally, wrapper.templates)) if is_saved else []
    say([*_summary(tally), *drift, *notice_lines(tally.notices), *notes])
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


def _summary(tally: Tally) -> list[str]:
    kinds = ", ".join(f"{each.pages:,} {name}" for name, each in tally.templates.items())
    problems = f", {tally.pages_with_problems:,} with problems:" if tally.pages_with_problems else "."
    pages = f"{counted(tally.pages, 'page')}{f' ({kinds})' if len(tally.templates) > 1 else ''}"
    return [f"Extracted {pages}{problems}", *problem_lines(tally.problems)]
