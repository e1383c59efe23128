"""`unweave learn`."""

from pathlib import Path
from typing import Any

import click

import unweave
from unweave.cli import options
from unweave.cli.console import passed_over, say
from unweave.cli.writing import save_wrapper


@click.command()
@options.pages
@click.option("-o", "--output", type=options.FILE, help="The wrapper file to write, or -. Only --explain goes without.")
@options.wrapper_file("An earlier wrapper, whose names and examples are kept.")
@options.teaching
@options.url
@options.read_json
@options.jobs
def learn(
    inputs: tuple[str, ...],
    output: Path | None,
    wrapper_file: Path | None,
    url: str | None,
    read_json: bool,
    jobs: int | None,
    **given: Any,
) -> None:
    """Learn a wrapper from sample pages, and save it.

    PAGES are files, folders, archives, URLs, or - for standard input.

    \b
    Examples:
      unweave learn pages/ -o shop.json
      unweave learn pages/ --example price='£51.77' -o shop.json
    """
    teaching = options.Teaching(**given)
    if output is None and not teaching.explain:
        raise click.UsageError("Missing option '-o' / '--output'.")
    options.protect(output, *inputs, teaching.examples_file)
    previous = unweave.load(wrapper_file) if wrapper_file else None
    pages = unweave.read(*inputs, url=url, json=read_json)
    say(passed_over(pages))
    wrapper = teaching.learn(pages, jobs, previous)
    if output:
        save_wrapper(wrapper, output, pages)
