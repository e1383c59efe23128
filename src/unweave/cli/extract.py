"""`unweave extract`."""

from pathlib import Path

import click

import unweave
from unweave import sinks
from unweave.cli import options
from unweave.cli.console import say


@click.command()
@options.pages
@click.option("-w", "--wrapper", "wrapper_file", type=options.FILE)
@click.option("--types", is_flag=True)
@options.teaching
@options.url
def extract(
    inputs: tuple[str, ...],
    wrapper_file: Path | None,
    types: bool,
    examples_file: Path | None,
    example_pairs: options.Pairs,
    method: str | None,
    all_fields: bool,
    url: str | None,
) -> None:
    """Turn pages into data."""
    examples = options.given_examples(examples_file, example_pairs)
    pages = unweave.read(*inputs, url=url)
    if wrapper_file:
        wrapper = unweave.load(wrapper_file)
    else:
        wrapper = unweave.learn(pages, examples=examples, method=method or "auto", all_fields=all_fields)
    say(wrapper.notes)
    sinks.write(unweave.extract(pages, wrapper, types=types), None, wrapper.templates, types=types)
