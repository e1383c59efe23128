"""Arguments and options that several commands share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import click

import unweave
from unweave.cli.console import printable, progress_over, say
from unweave.sources import is_one_of_a_series, reads_file
from unweave.wrapper import METHOD_NAMES

Pairs = Sequence[tuple[str, str]]
FILE = click.Path(path_type=Path, readable=False)


def _pairs(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> Pairs:
    pairs = [(name.strip(), value) for name, _, value in (text.partition("=") for text in given)]
    for text, (name, value) in zip(given, pairs, strict=True):
        if not name or not value.strip():
            raise click.BadParameter(f"expected a name, '=' and a value, but got {text!r}.")
    return pairs


def _or_standard_input(ctx: click.Context, param: click.Parameter, inputs: tuple[str, ...]) -> tuple[str, ...]:
    if not inputs and not ctx.resilient_parsing and sys.stdin.isatty():
        raise click.UsageError("Name some pages: files, folders or archives, or - for standard input.")
    return inputs or ("-",)


pages = click.argument(
    "inputs", metavar="PAGES...", nargs=-1, type=click.Path(readable=False), callback=_or_standard_input
)
optional_pages = click.argument("inputs", metavar="[PAGES]...", nargs=-1, type=click.Path(readable=False))
url = click.option("--url", metavar="URL", help="The address of saved pages, which makes their links absolute.")
read_json = click.option("--read-json", is_flag=True, help="Take the JSON in folders and archives for pages too.")
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: all cores, if it pays]"
)

_TEACHING = (
    click.option("--fields", metavar="NAME,...", help="Find exactly these columns, by any name, on each site."),
    click.option("--examples", "examples_file", type=FILE, help="Learn only the fields in this examples file."),
    click.option(
        "--example",
        "example_pairs",
        callback=_pairs,
        multiple=True,
        metavar="NAME=VALUE",
        help="Learn the field that has this value on some page. LIST.NAME is a field of a list. Repeatable.",
    ),
    click.option(
        "--select",
        "selectors",
        callback=_pairs,
        multiple=True,
        metavar="NAME=SELECTOR",
        help="Overrule or add a field with a CSS or XPath selector. Repeatable.",
    ),
    click.option("--method", type=click.Choice(METHOD_NAMES), help="How to learn.  [default: auto]"),
    click.option("--all", "all_fields", is_flag=True, help="Keep copies and page boilerplate too."),
    click.option(
        "--keep", multiple=True, metavar="NAME", help="Bring back a column or list that was left out. Repeatable."
    ),
    click.option("--list/--no-list", "is_list", default=None, help="Say whether a page is a list, or about one thing."),
    click.option("--explain", is_flag=True, help="Show each candidate with its score, and the features that decided."),
)


@dataclass(frozen=True)
class Teaching:
    """The values of the options that say what to learn, and how."""

    fields: str | None
    examples_file: Path | None
    example_pairs: Pairs
    selectors: Pairs
    method: str | None
    all_fields: bool
    keep: Sequence[str]
    explain: bool
    is_list: bool | None

    def is_given(self) -> bool:
        return any(astuple(self)) or self.is_list is not None

    def learn(
        self, pages: Iterable[object], jobs: int | None, previous: unweave.Wrapper | None = None
    ) -> unweave.Wrapper:
        """Learn from `pages`, and print the summary."""
        from unweave.run import as_examples, from_pairs

        wrapper = unweave.learn(
            pages,
            fields=self.fields,
            examples=[*as_examples(self.examples_file), *from_pairs(self.example_pairs)],
            method=self.method,
            all_fields=self.all_fields,
            keep=",".join(self.keep),
            explain=self.explain,
            is_list=self.is_list,
            selectors=dict(self.selectors),
            previous=previous,
            jobs=jobs,
            progress=progress_over(pages),
        )
        say(wrapper.notes)
        return wrapper


def teaching[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the options of `Teaching`."""
    for option in reversed(_TEACHING):
        command = option(command)
    return command


def wrapper_file[Command: Callable[..., Any]](help: str, required: bool = False) -> Callable[[Command], Command]:
    return click.option("-w", "--wrapper", "wrapper_file", type=FILE, required=required, help=help)


def protect(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse an `output` that would replace one of the command's own `inputs`."""
    if output is not None and any(reads_file(given, output) for given in inputs if given):
        raise click.UsageError(printable(f"{output} is an input too, and would be lost. Choose another name."))
    if output is not None and any(is_one_of_a_series(output, given) for given in inputs if given):
        raise click.UsageError(printable(f"{output} looks like one more of the inputs, and would be lost."))
