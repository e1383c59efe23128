"""`unweave export`."""

import sys
from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import say
from unweave.core.files import replacing
from unweave.sinks.export import to_jsonschema, to_parsel


@click.command()
@options.wrapper_file("The wrapper to export.", required=True)
@click.option("--to", "form", type=click.Choice(["parsel", "jsonschema"]), required=True, help="What to make of it.")
@click.option("--types", is_flag=True, help="For jsonschema: describe the output of `extract --types`.")
@click.option("-o", "--output", type=options.FILE, help="The file to write.  [default: standard output]")
def export(wrapper_file: Path, form: str, types: bool, output: Path | None) -> None:
    """Print a wrapper as Python code, or the schema of its output.

    The code needs only parsel, the selector library of Scrapy.

    \b
    Example:
      unweave export -w shop.json --to parsel -o shop.py
    """
    if types and form != "jsonschema":
        raise click.UsageError("--types goes with --to jsonschema. Exported code gives text.")
    options.protect(output, wrapper_file)
    templates = unweave.load(wrapper_file).templates
    text, notes = to_parsel(templates) if form == "parsel" else (to_jsonschema(templates, types=types) + "\n", [])
    if output:
        with replacing(output) as temporary:
            temporary.write_bytes(text.encode())
    else:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    say(notes)
