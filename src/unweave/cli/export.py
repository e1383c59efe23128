"""`unweave export`."""

from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import say, show_text


@click.command()
@options.wrapper_file("The wrapper to export.", required=True)
@click.option("--to", "target", type=click.Choice(["parsel", "jsonschema"]), required=True, help="What to print.")
@click.option("--types", is_flag=True, help="Describe the output of `extract --types`. Only for jsonschema.")
def export(wrapper_file: Path, target: str, types: bool) -> None:
    """Print a wrapper as Python code, or its output's JSON Schema.

    \b
    Example:
      unweave export -w shop.json --to parsel > shop.py
    """
    from unweave.sinks.export import to_jsonschema, to_parsel

    if types and target != "jsonschema":
        raise click.UsageError("--types goes only with --to jsonschema.")
    templates = unweave.load(wrapper_file).templates
    text, notes = to_parsel(templates) if target == "parsel" else (to_jsonschema(templates, types=types), [])
    show_text(text.rstrip("\n"))
    say(notes)
