"""`unweave learn`."""

from pathlib import Path

import click

import unweave
from unweave.cli import options
from unweave.cli.console import say


@click.command()
@options.pages
@click.option("-o", "--output", type=options.FILE, required=True, help="The wrapper file to write.")
@options.teaching
@options.url
def learn(
    inputs: tuple[str, ...],
    output: Path,
    examples_file: Path | None,
    example_pairs: options.Pairs,
    method: str | None,
    all_fields: bool,
    url: str | None,
) -> None:
    """Learn a wrapper from sample pages, and save it."""
    examples = options.given_examples(examples_file, example_pairs)
    pages = unweave.read(*inputs, url=url)
    wrapper = unweave.learn(pages, examples=examples, method=method or "auto", all_fields=all_fields)
    wrapper.save(output)
    say(wrapper.notes)
