"""Arguments and options that several commands share."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from unweave.core.examples import Example
from unweave.run.examples import as_examples, from_pairs
from unweave.wrapper.methods import METHOD_NAMES

_Command = TypeVar("_Command", bound=Callable[..., Any])
Pairs = Sequence[tuple[str, str]]
FILE = click.Path(path_type=Path, readable=False)


class _Pair(click.ParamType):
    name = "pair"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, str]:
        name, _, rest = str(value).partition("=")
        if not name.strip() or not rest.strip():
            self.fail(f"expected a name, '=' and a value, but got {value!r}.", param, ctx)
        return name.strip(), rest


def _or_standard_input(ctx: click.Context, param: click.Parameter, inputs: tuple[str, ...]) -> tuple[str, ...]:
    if not inputs and not ctx.resilient_parsing and sys.stdin.isatty():
        raise click.UsageError("Name some pages: files, folders or archives, or - for standard input.")
    return inputs or ("-",)


pages = click.argument(
    "inputs", metavar="PAGES...", nargs=-1, type=click.Path(readable=False), callback=_or_standard_input
)
url = click.option("--url", metavar="URL", help="The address of saved pages, which makes their links absolute.")

_TEACHING = (
    click.option("--examples", "examples_file", type=FILE, help="Learn only the fields in this examples file."),
    click.option(
        "--example",
        "example_pairs",
        type=_Pair(),
        multiple=True,
        metavar="NAME=VALUE",
        help="Learn the field that has this value on some page. LIST.NAME is a field of a list. Repeatable.",
    ),
    click.option("--method", type=click.Choice(METHOD_NAMES), help="How to learn.  [default: auto]"),
    click.option("--all", "all_fields", is_flag=True, help="Keep copies and page furniture too."),
)


def teaching(command: _Command) -> _Command:
    """The options that say what to learn, and how."""
    for option in reversed(_TEACHING):
        command = option(command)
    return command


def given_examples(examples_file: Path | None, example_pairs: Pairs) -> list[Example]:
    return [*as_examples(examples_file), *from_pairs(example_pairs)]
