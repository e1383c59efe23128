"""`unweave repair`."""

import sys
from collections import Counter
from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import EXIT_PROBLEMS, passed_over, progress_over, say
from unweave.cli.writing import save_wrapper
from unweave.run import pages_for
from unweave.upkeep import LOSSES


@click.command()
@options.pages
@options.wrapper_file("The wrapper from before the redesign.", required=True)
@click.option("-o", "--output", type=options.FILE, required=True, help="The wrapper file to write.")
@click.option("--earlier", type=options.FILE, help="The output of a run from before the redesign, to compare values.")
@options.url
@options.jobs
def repair(
    inputs: tuple[str, ...], wrapper_file: Path, output: Path, earlier: Path | None, url: str | None, jobs: int | None
) -> None:
    """Learn redesigned pages under the old names and nesting.

    It prints what moved, what is new and what is gone, and exits with 3 if a field had to be left empty.

    \b
    Example:
      unweave repair -w shop.json today/ -o shop-new.json
    """
    options.protect(output, *inputs, earlier)
    old = unweave.load(wrapper_file)
    pages = pages_for(old.templates, unweave.read(*inputs, url=url))
    say(passed_over(pages))
    wrapper, changes = unweave.repair(old, pages, earlier=earlier or (), jobs=jobs, progress=progress_over(pages))
    totals = ", ".join(f"{count} {kind}" for kind, count in Counter(change.kind for change in changes).items())
    say([*(str(change) for change in changes if change.kind != "same"), *wrapper.notes, f"Fields: {totals}."])
    lost, judged = (sum(change.kind in kinds for change in changes) for kinds in (LOSSES, ("same", "moved", *LOSSES)))
    save_wrapper(wrapper, output, pages, f"{lost} of {judged} fields were not found" if 2 * lost > judged else None)
    if lost:
        sys.exit(EXIT_PROBLEMS)
