"""`unweave export`."""

import sys
from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import EXIT_PROBLEMS, progress_over, say, show_text
from unweave.core.errors import InputError
from unweave.core.wording import counted


@click.command()
@options.optional_pages
@options.wrapper_file("The wrapper to export.", required=True)
@click.option("--to", "target", type=click.Choice(["parsel", "jsonschema"]), required=True, help="What to print.")
@click.option("--types", is_flag=True, help="Describe the output of `extract --types`. Only for jsonschema.")
def export(inputs: tuple[str, ...], wrapper_file: Path, target: str, types: bool) -> None:
    """Print a wrapper as Python code, or its output's JSON Schema.

    With PAGES, it tries the code on them, names each field that differs from the wrapper's, and then exits with 3.

    \b
    Example:
      unweave export -w shop.json --to parsel pages/ > shop.py
    """
    from unweave.sinks.export import to_jsonschema, to_parsel

    if types and target != "jsonschema":
        raise click.UsageError("--types goes only with --to jsonschema.")
    if inputs and target != "parsel":
        raise click.UsageError("PAGES go only with --to parsel.")
    wrapper = unweave.load(wrapper_file)
    if target == "jsonschema":
        show_text(to_jsonschema(wrapper.templates, types=types))
        return
    code, notes = to_parsel(wrapper.templates)
    show_text(code.rstrip("\n"))
    say(notes)
    if inputs:
        _try_code(wrapper, inputs)
    else:
        say(["lxml may read broken markup differently. Name some pages to have the code tried on them."])


def _try_code(wrapper: unweave.Wrapper, inputs: tuple[str, ...]) -> None:
    from unweave.sinks.export import try_parsel

    pages = unweave.read(*inputs)
    trial = try_parsel(wrapper, progress_over(pages)(pages, "Comparing"))
    if not trial.pages:
        raise InputError("The code was not tried, because none of the pages fits the wrapper.")
    agreeing = f"{len(trial.fields) - len(trial.differences):,} of {counted(len(trial.fields), 'field')}"
    say(
        [
            *trial.differences.values(),
            f"The code agrees with the wrapper in {agreeing}, on {counted(trial.pages, 'page')}.",
        ]
    )
    if trial.differences:
        sys.exit(EXIT_PROBLEMS)
